"""Denoising. Each method is `denoise(slide, *, seed, threads, **settings) -> Estimate`."""

from regionwise.core.methods import Denoiser

METHODS = {
    "counts": Denoiser(
        "regionwise.denoise.counts:denoise",
        "counts (ours)",
        "a low-rank negative binomial model whose rank and spatial smoothing were chosen from held-out molecules",
        own_regions="domains",
    ),
    "mist": Denoiser(
        "regionwise.denoise.mist:denoise",
        "MIST",
        "MIST (Wang et al. 2022, Nat Commun 13, 6912)",
        own_regions="mist",
        threads=8,
    ),
    "mist_unbatched": Denoiser(
        "regionwise.denoise.mist:denoise_unbatched", "MIST, no mini-batches", own_regions="mist", threads=8
    ),
    "mcimpute": Denoiser(
        "regionwise.denoise.mist:denoise_whole",
        "McImpute",
        "McImpute (Mongia et al. 2019, Front Genet 10, 9)",
        threads=8,
    ),
    "counts_nonspatial": Denoiser("regionwise.denoise.nonspatial:denoise", "Non-spatial count model"),
    "spknn": Denoiser("regionwise.denoise.baselines:spatial_neighbours", "spKNN"),
    "knn_smoothing": Denoiser(
        "regionwise.denoise.knn_smoothing:denoise",
        "kNN-smoothing",
        "kNN-smoothing (Wagner et al. 2018, doi:10.1101/217737)",
    ),
    "gene_mean": Denoiser("regionwise.denoise.baselines:gene_mean", "Gene's non-zero mean"),
    "depth_mean": Denoiser("regionwise.denoise.baselines:depth_mean", "Depth x gene mean"),
    "observed": Denoiser("regionwise.denoise.baselines:observed", "No denoising"),
}
