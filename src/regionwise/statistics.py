"""Two functions of scipy.stats, whose import would add half a second to each of a sample's jobs."""

import numpy as np

from regionwise.arrays import Array

_NORMAL_QUARTILE = 0.6744897501960817


def robust_deviation(values: Array) -> float:
    """The median absolute deviation, scaled to a normal distribution's standard deviation."""
    return float(np.median(np.abs(values - np.median(values))) / _NORMAL_QUARTILE)


def benjamini_hochberg(p_values: Array) -> Array:
    """Adjusted along the last axis."""
    p, n = np.asarray(p_values), np.shape(p_values)[-1]
    order = np.argsort(-p, axis=-1)
    adjusted = np.minimum.accumulate(np.take_along_axis(p, order, -1) * n / np.arange(n, 0, -1), axis=-1)
    return np.take_along_axis(adjusted, np.argsort(order, axis=-1), -1)
