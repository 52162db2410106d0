"""A randomised basis for the leading directions of a matrix too wide for its covariance (Halko et al. 2011)."""

import numpy as np
from scipy import linalg, sparse

from regionwise.arrays import Array, Matrix, blocks, dense

_PASSES = 3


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


def leading_directions(values: Matrix, mean: Array, scale: Array, size: int, seed: int) -> Array:
    """Axes, on the original features, that span the main variation of (values - mean) * scale."""
    basis = np.random.default_rng(seed).normal(size=(values.shape[1], size))
    for _ in range(_PASSES):
        scores = project(values, mean, basis * scale[:, None])
        image = sum(fastest_form(values[rows]).T @ scores[rows] for rows in row_blocks(values))
        basis = linalg.qr((image - np.outer(mean, scores.sum(axis=0))) * scale[:, None], mode="economic")[0]
    return basis * scale[:, None]
