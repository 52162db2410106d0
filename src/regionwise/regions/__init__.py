"""Region detection. Each method is `detect(tissue, *, n_regions, seed, **settings) -> Segmentation`."""

from regionwise.methods import Method

METHODS = {
    "mist": Method("regionwise.regions.mist:detect", "MIST"),
    "kmeans": Method("regionwise.regions.kmeans:detect", "k-means(E)"),
    "hierarchical": Method("regionwise.regions.hierarchical:detect", "Hierarchical"),
    "leiden": Method("regionwise.regions.communities:detect_leiden", "Leiden"),
    "louvain": Method("regionwise.regions.communities:detect_louvain", "Louvain"),
    "bayesspace": Method("regionwise.regions.bayesspace:detect", "BayesSpace (reimplemented), instructed"),
    "bayesspace_comparable": Method(
        "regionwise.regions.bayesspace:detect_comparable", "BayesSpace (reimplemented), comparable"
    ),
}
