"""Denoising. Each method is `denoise(slide, *, seed, threads, **settings) -> Estimate`."""

from regionwise.methods import Method

METHODS = {
    "mist": Method("regionwise.denoise.mist:denoise", "MIST"),
    "mist_unbatched": Method("regionwise.denoise.mist:denoise_unbatched", "MIST, no mini-batches"),
    "mcimpute": Method("regionwise.denoise.mist:denoise_whole", "McImpute"),
    "spknn": Method("regionwise.denoise.baselines:spatial_neighbours", "spKNN"),
    "knn_smoothing": Method("regionwise.denoise.knn_smoothing:denoise", "kNN-smoothing"),
    "gene_mean": Method("regionwise.denoise.baselines:gene_mean", "Gene's non-zero mean"),
    "depth_mean": Method("regionwise.denoise.baselines:depth_mean", "Depth x gene mean"),
    "observed": Method("regionwise.denoise.baselines:observed", "No denoising"),
}

# The regions that a method is benchmarked with, if it uses any.
REGIONS_FOR = {"mist": "mist", "mist_unbatched": "mist"}
