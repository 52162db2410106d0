"""What a count is expected to be, once it is known not to be zero."""

import numpy as np

from regionwise.arrays import Array
from regionwise.prepare.counts import MILLION

_TERMS = 200
_SUMMED_BELOW = 20


def log_zero_probability(mean: Array, theta: Array | float) -> Array:
    """Of a negative binomial with variance mean + mean^2 / theta."""
    theta = np.minimum(theta, 1e8)
    return -theta * np.log1p(mean / theta)


def log_cpm_given_nonzero(mean: Array, theta: Array | float, depth: Array) -> Array:
    """E[log2(CPM + 1) | count > 0] of a negative binomial: summed for small means, by the delta method for large."""
    mean, theta = np.maximum(mean, 1e-9).astype(np.float64), np.minimum(theta, 1e8)
    per_count, small = MILLION / depth, np.minimum(mean, _SUMMED_BELOW)
    term, total, mass = np.exp(log_zero_probability(small, theta)), np.zeros_like(mean), np.zeros_like(mean)
    for count in range(1, _TERMS):
        term = term * (theta + count - 1) / count * small / (small + theta)
        total += term * np.log2(count * per_count + 1)
        mass += term
    large = np.log2(mean * per_count + 1) - (1 / mean + 1 / theta) / (2 * np.log(2))
    return np.where(mean < _SUMMED_BELOW, total / mass, large)
