"""Region detection. Each method is `detect(tissue, *, n_regions, seed, **settings) -> Segmentation`."""

from regionwise.methods import Method

METHODS = {
    "domains": Method("regionwise.regions.domains:detect", "domains (ours)"),
    "mist": Method("regionwise.regions.mist:detect", "MIST"),
    "kmeans": Method("regionwise.regions.kmeans:detect", "k-means(E)"),
    "kmeans_correlation": Method("regionwise.regions.kmeans:detect_by_correlation", "k-means(C)"),
    "gmm": Method("regionwise.regions.gmm:detect", "GMM"),
    "sasa": Method("regionwise.regions.sasa:detect", "SASA"),
    "hierarchical": Method("regionwise.regions.hierarchical:detect", "Hierarchical"),
    "leiden": Method("regionwise.regions.communities:detect_leiden", "Leiden"),
    "louvain": Method("regionwise.regions.communities:detect_louvain", "Louvain"),
    "bayesspace": Method("regionwise.regions.bayesspace:detect", "BayesSpace (reimplemented), instructed"),
    "bayesspace_comparable": Method(
        "regionwise.regions.bayesspace:detect_comparable", "BayesSpace (reimplemented), comparable"
    ),
}


def default_space(method: str, reduction: str | None, is_counts: bool) -> tuple[str, int | None]:
    """The reduction, and its size or None for its own default. Each modality follows its paper."""
    if is_counts or method == "mist":
        return reduction or "pca", None if reduction == "tsne" else 30
    # Correlations and adaptive weights are defined on whole spectra.
    return reduction or ("none" if method in ("kmeans_correlation", "sasa") else "mnf"), None
