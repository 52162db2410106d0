"""Denoising. Each method is `denoise(slide, *, seed, threads, **settings) -> Estimate`."""

from regionwise.methods import Method

METHODS = {
    "counts": Method(
        "regionwise.denoise.counts:denoise",
        "counts (ours)",
        "a low-rank negative binomial model whose rank and spatial smoothing were chosen from held-out molecules",
    ),
    "mist": Method("regionwise.denoise.mist:denoise", "MIST", "MIST (Wang et al. 2022, Nat Commun 13, 6912)"),
    "mist_unbatched": Method("regionwise.denoise.mist:denoise_unbatched", "MIST, no mini-batches"),
    "mcimpute": Method(
        "regionwise.denoise.mist:denoise_whole", "McImpute", "McImpute (Mongia et al. 2019, Front Genet 10, 9)"
    ),
    "counts_nonspatial": Method("regionwise.denoise.nonspatial:denoise", "Non-spatial count model"),
    "spknn": Method("regionwise.denoise.baselines:spatial_neighbours", "spKNN"),
    "knn_smoothing": Method(
        "regionwise.denoise.knn_smoothing:denoise",
        "kNN-smoothing",
        "kNN-smoothing (Wagner et al. 2018, doi:10.1101/217737)",
    ),
    "gene_mean": Method("regionwise.denoise.baselines:gene_mean", "Gene's non-zero mean"),
    "depth_mean": Method("regionwise.denoise.baselines:depth_mean", "Depth x gene mean"),
    "observed": Method("regionwise.denoise.baselines:observed", "No denoising"),
}

# The regions that a method finds for itself when it is given none.
REGIONS_FOR = {"counts": "domains", "mist": "mist", "mist_unbatched": "mist"}
