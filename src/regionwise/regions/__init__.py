"""Region detection. Each method is `detect(tissue, *, n_regions, seed, **settings) -> Segmentation`."""

from regionwise.methods import Method

METHODS = {
    "mist": Method("regionwise.regions.mist:detect", "MIST"),
}
