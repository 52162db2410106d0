"""A randomised basis for the leading directions of a matrix too wide for its covariance (Halko et al. 2011)."""

import numpy as np
from scipy import linalg, sparse

from regionwise.arrays import Array, Matrix, blocks, dense, totals
from regionwise.reduce.pca import leading_eigenvectors

_OVERSAMPLING = 20


def row_blocks(values: Matrix) -> list[slice]:
    return list(blocks(values.shape[0], values.size // values.shape[0]))


def fastest_form(block: Matrix) -> Matrix:
    """BLAS beats sparse products once a twentieth of the values are stored."""
    return dense(block) if sparse.issparse(block) and 20 * block.size > np.prod(block.shape) else block


def project(values: Matrix, mean: Array, axes: Array) -> Array:
    """(values - mean) @ axes, without a centred copy."""
    axes = axes.astype(values.dtype)
    return np.vstack([fastest_form(values[rows]) @ axes for rows in row_blocks(values)]) - (mean @ axes).astype(
        values.dtype
    )


def leading_directions(values: Matrix, mean: Array, scale: Array, size: int, seed: int, passes: int = 3) -> Array:
    """Axes, on the original features, that span the main variation of (values - mean) * scale."""
    basis = np.random.default_rng(seed).normal(size=(values.shape[1], size))
    for _ in range(passes):
        scores = project(values, mean, basis * scale[:, None])
        image = sum(fastest_form(values[rows]).T @ scores[rows] for rows in row_blocks(values))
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
