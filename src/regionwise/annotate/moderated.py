"""A linear model for each feature, with variances moderated as in limma (Smyth 2004; with a trend, Law et al. 2014).

limma is an R package, and PyDESeq2 fits one gene at a time. A test holds this to limma's p-values.
"""

import numpy as np
from scipy import interpolate, optimize, special

from regionwise.core.arrays import Array


def moderated_t(
    values: Array, design: Array, *, trend: bool, most_prior_degrees: float = np.inf
) -> tuple[Array, Array]:
    """The last column's coefficient and p-value. `values` is samples x features, and `design` has full rank."""
    inverse, degrees = np.linalg.pinv(design), len(design) - design.shape[1]
    coefficients = inverse @ values
    variance = np.sum((values - design @ coefficients) ** 2, axis=0) / degrees
    prior, prior_degrees = variance_prior(variance, degrees, values.mean(axis=0) if trend else None, most_prior_degrees)
    moderated = prior + (variance - prior) * degrees / (degrees + prior_degrees)
    t = coefficients[-1] / np.sqrt(np.maximum(moderated, 1e-30) * (inverse[-1] @ inverse[-1]))
    # All features together cannot know more about a variance than their own degrees of freedom.
    return coefficients[-1], 2 * special.stdtr(min(degrees + prior_degrees, degrees * len(t)), -np.abs(t))


def variance_prior(variance: Array, degrees: int, abundance: Array | None, most: float = np.inf) -> tuple[Array, float]:
    """The scaled inverse chi-square that fits the moments of the log variances, its scale following abundance."""
    if len(variance) < 3:
        return variance, 0.0
    logs = np.log(np.maximum(variance, 1e-5 * (np.median(variance) or 1)))
    logs += np.log(degrees / 2) - special.digamma(degrees / 2)
    basis = np.ones((len(logs), 1)) if abundance is None else _natural_splines(abundance)
    fitted = basis @ np.linalg.lstsq(basis, logs)[0]
    excess = np.sum((logs - fitted) ** 2) / (len(logs) - basis.shape[1]) - special.polygamma(1, degrees / 2)
    half = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-4, 1e8) if excess > 1e-7 else np.inf
    if (half := min(half, most / 2)) == np.inf:
        return np.full(len(logs), variance.mean()) if abundance is None else np.exp(fitted), np.inf
    return np.exp(fitted + special.digamma(half) - np.log(half)), 2 * half


def _natural_splines(x: Array) -> Array:
    knots = np.unique(np.quantile(x, np.linspace(0, 1, 2 + (len(x) >= 6) + (len(x) >= 30))))
    if len(knots) < 2:
        return np.ones((len(x), 1))
    return interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(x)
