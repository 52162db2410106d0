"""A randomised basis for the leading directions of a matrix too wide for its covariance (Halko et al. 2011)."""

import numpy as np
from scipy import linalg

from regionwise.arrays import Array, Matrix, totals
from regionwise.reduce.pca import leading_eigenvectors
from regionwise.reduce.products import times, transposed_times

_OVERSAMPLING = 20


def project(values: Matrix, mean: Array, axes: Array) -> Array:
    """(values - mean) @ axes, without a centred copy."""
    return times(values, axes) - (mean @ axes).astype(values.dtype)


def leading_directions(values: Matrix, mean: Array, scale: Array, size: int, seed: int, passes: int = 3) -> Array:
    """Axes, on the original features, that span the main variation of (values - mean) * scale."""
    basis = np.random.default_rng(seed).normal(size=(values.shape[1], size))
    for _ in range(passes):
        scores = project(values, mean, basis * scale[:, None])
        image = transposed_times(values, scores)
        basis = linalg.qr((image - np.outer(mean, scores.sum(axis=0))) * scale[:, None], mode="economic")[0]
    return basis * scale[:, None]


def principal_components(values: Matrix, n_components: int, seed: int) -> tuple[Array, Array]:
    """PCA scores and axes, in time linear in the stored values. Trailing components are approximate."""
    n, width = values.shape
    mean, size = totals(values, axis=0) / n, n_components + _OVERSAMPLING
    axes = np.eye(width) if width <= 4 * size else leading_directions(values, mean, np.ones(width), size, seed, 5)
    scores = project(values, mean, axes).astype(np.float64)
    variances, rotation = leading_eigenvectors(scores.T @ scores, n_components)
    rotation = rotation[:, variances > 1e-11 * (variances[0] + n * mean @ mean)]  # smaller ones are rounding
    return scores @ rotation, axes @ rotation
