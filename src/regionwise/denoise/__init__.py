"""Denoising. Each method is `denoise(slide, *, seed, threads, **settings) -> Estimate`."""

from regionwise.methods import Method

METHODS = {
    "mist": Method("regionwise.denoise.mist:denoise", "MIST"),
    "mist_unbatched": Method("regionwise.denoise.mist:denoise_unbatched", "MIST, no mini-batches"),
    "mcimpute": Method("regionwise.denoise.mist:denoise_whole", "McImpute"),
}
