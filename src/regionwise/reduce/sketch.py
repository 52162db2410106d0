"""The leading directions of a matrix too wide for its covariance, by randomised iteration (Halko et al. 2011)."""

import numpy as np
from scipy import linalg

from regionwise.arrays import Array, Matrix, totals
from regionwise.reduce.pca import leading_eigenvectors

_OVERSAMPLING = 20
_PASSES = 3


def project(values: Matrix, mean: Array, axes: Array) -> Array:
    """(values - mean) @ axes, without a centred copy."""
    return values @ axes.astype(values.dtype) - (mean @ axes).astype(values.dtype)


def _back_project(values: Matrix, mean: Array, scores: Array) -> Array:
    return values.T @ scores - np.outer(mean, scores.sum(axis=0))


def leading_directions(values: Matrix, mean: Array, scale: Array, size: int, seed: int) -> Array:
    """Axes, on the original features, that span the main variation of (values - mean) * scale."""
    basis = np.random.default_rng(seed).normal(size=(values.shape[1], size))
    for _ in range(_PASSES):
        image = _back_project(values, mean, project(values, mean, basis * scale[:, None]))
        basis = linalg.qr(image * scale[:, None], mode="economic")[0]
    return basis * scale[:, None]


def principal_components(values: Matrix, n_components: int, seed: int) -> tuple[Array, Array]:
    """PCA scores and axes, in time linear in the stored values. Trailing components are approximate."""
    n, width = values.shape
    mean, size = totals(values, axis=0) / n, n_components + _OVERSAMPLING
    if width <= (_PASSES + 1) * size:
        axes, scores = np.eye(width), project(values, mean, np.eye(width))
    else:
        axes, scores = _krylov_space(values, mean, size, seed)
    scores = scores.astype(np.float64)
    variances, rotation = leading_eigenvectors(scores.T @ scores, n_components)
    rotation = rotation[:, variances > 1e-11 * (variances[0] + n * mean @ mean)]  # smaller ones are rounding
    return scores @ rotation, axes @ rotation


def _krylov_space(values: Matrix, mean: Array, size: int, seed: int) -> tuple[Array, Array]:
    """Orthonormal axes and their scores. Keeping every pass's block needs fewer passes than keeping the last."""
    axes, scores = np.zeros((values.shape[1], 0)), []
    latest = project(values, mean, np.random.default_rng(seed).normal(size=(values.shape[1], size)))
    for _ in range(_PASSES):
        block = _back_project(values, mean, latest)
        for _ in range(2):  # once is not enough where the new block adds little
            block = linalg.qr(block - axes @ (axes.T @ block), mode="economic", check_finite=False)[0]
        axes, latest = np.hstack([axes, block]), project(values, mean, block)
        scores.append(latest)
    return axes, np.hstack(scores)
