"""Functions of scipy.stats, whose import would add half a second to each of a sample's jobs."""

import numpy as np
from scipy import special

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


def hypergeometric_tail(hits: Array, population: int, marked: Array, drawn: int) -> Array:
    """The chance of at least `hits` marked items among those drawn, for each of several numbers of marked ones."""

    def log_ways(n: Array | int, k: Array | int) -> Array:
        return special.gammaln(np.add(n, 1)) - special.gammaln(np.add(k, 1)) - special.gammaln(np.subtract(n, k) + 1)

    k = np.arange(min(drawn, marked.max()) + 1)[:, None]
    logs = log_ways(marked, k) + log_ways(population - marked, drawn - k) - log_ways(population, drawn)
    return np.minimum(np.where(k >= hits, np.exp(logs), 0).sum(axis=0), 1)
