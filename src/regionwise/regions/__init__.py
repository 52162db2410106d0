"""Region detection. Each method is `detect(tissue, *, n_regions, seed, **settings) -> Segmentation`."""

from regionwise.core.methods import RegionMethod

METHODS = {
    "domains": RegionMethod(
        "regionwise.regions.domains:detect",
        "domains (ours)",
        "a mixture of Student's t distributions with a Potts prior, on smoothed components with a spatial pattern",
    ),
    "mist": RegionMethod(
        "regionwise.regions.mist:detect",
        "MIST",
        "MIST (Wang et al. 2022, Nat Commun 13, 6912)",
        spectra_space="as counts",
    ),
    "kmeans": RegionMethod("regionwise.regions.kmeans:detect", "k-means(E)", "k-means"),
    "kmeans_correlation": RegionMethod(
        "regionwise.regions.kmeans:detect_by_correlation",
        "k-means(C)",
        "k-means with the correlation distance",
        spectra_space="none",
    ),
    "gmm": RegionMethod(
        "regionwise.regions.gmm:detect", "GMM", "a Gaussian mixture whose covariance model was chosen by BIC"
    ),
    "sasa": RegionMethod(
        "regionwise.regions.sasa:detect",
        "SASA",
        "SASA (Alexandrov and Kobarg 2011, Bioinformatics 27, i230)",
        spectra_space="none",
    ),
    "hierarchical": RegionMethod(
        "regionwise.regions.hierarchical:detect", "Hierarchical", "Ward's hierarchical clustering"
    ),
    "leiden": RegionMethod(
        "regionwise.regions.communities:detect_leiden",
        "Leiden",
        "the Leiden algorithm (Traag et al. 2019, Sci Rep 9, 5233)",
    ),
    "louvain": RegionMethod(
        "regionwise.regions.communities:detect_louvain",
        "Louvain",
        "the Louvain algorithm (Blondel et al. 2008, J Stat Mech, P10008)",
    ),
    "bayesspace": RegionMethod(
        "regionwise.regions.bayesspace:detect",
        "BayesSpace (reimplemented), instructed",
        "a reimplementation of BayesSpace's model (Zhao et al. 2021, Nat Biotechnol 39, 1375)",
    ),
    "bayesspace_comparable": RegionMethod(
        "regionwise.regions.bayesspace:detect_comparable",
        "BayesSpace (reimplemented), comparable",
        "a reimplementation of BayesSpace's model (Zhao et al. 2021, Nat Biotechnol 39, 1375)",
    ),
}
