"""The leading directions of a matrix too wide for its covariance, by randomised iteration (Halko et al. 2011).

scikit-learn's `randomized_svd` takes only a stored matrix, and centring would make a sparse one dense.
"""

import numpy as np
from scipy import linalg, sparse

from regionwise.core.arrays import BLOCK_VALUES, Array, Matrix, row_view, totals
from regionwise.core.parallel import each
from regionwise.reduce.pca import leading_eigenvectors

_OVERSAMPLING = 20
_PASSES = 3
_MOST_PARTS = 32  # for threads to share


class Centred:
    """(values - exposure x mean) * gene scale / root of exposure, as products that keep the values sparse."""

    def __init__(self, values: Matrix, mean: Array, scale: Array | None = None, exposure: Array | None = None) -> None:
        self.dtype, self.shape, self._mean = values.dtype, values.shape, mean
        self._scale = np.ones((len(mean), 1)) if scale is None else scale[:, None]
        self._root = (np.ones(values.shape[0]) if exposure is None else np.sqrt(exposure)).astype(values.dtype)[:, None]
        n_parts = min(1 + values.size // (2 * BLOCK_VALUES), _MOST_PARTS)
        edges = np.linspace(0, values.shape[0], n_parts + 1).astype(int)
        values = sparse.csr_matrix(values) if sparse.issparse(values) else values
        self._parts = [
            (rows, row_view(values, rows) if sparse.issparse(values) else values[rows])
            for rows in map(slice, edges, edges[1:])
        ]

    def times(self, axes: Array) -> Array:
        weights, dtype = axes * self._scale, self.dtype
        centre, weights = (self._mean @ weights).astype(dtype), np.ascontiguousarray(weights, dtype)
        parts = each(lambda part: part[1] @ weights / self._root[part[0]] - self._root[part[0]] * centre, self._parts)
        return np.concatenate(parts)

    def transposed_times(self, scores: Array) -> Array:
        scores = scores.astype(self.dtype)
        products = sum(each(lambda part: part[1].T @ (scores[part[0]] / self._root[part[0]]), self._parts))
        return (products - np.outer(self._mean, self._root.T @ scores)) * self._scale


def leading_space(
    matrix: Centred, size: int, seed: int, *, keep_passes: bool, passes: int = _PASSES
) -> tuple[Array, Array]:
    """Orthonormal axes that span the main variation, and their scores.

    Keeping every pass's block gives three times as many axes, and needs fewer passes for the same accuracy.
    """
    axes = np.zeros((matrix.shape[1], 0))
    scores: list[Array] = []
    latest = matrix.times(np.random.default_rng(seed).normal(size=(matrix.shape[1], size)))
    for _ in range(passes):
        block = matrix.transposed_times(latest)
        if not keep_passes:
            axes, scores = axes[:, :0], []
        for _ in range(2 if axes.size else 1):  # once is not enough where the new block adds little
            block = orthonormal(block - axes @ (axes.T @ block))
        axes, latest = np.hstack([axes, block]), matrix.times(block)
        scores.append(latest)
    return axes, np.hstack(scores)


def leading_components(
    matrix: Centred, rank: int, seed: int, oversampling: int = _OVERSAMPLING, passes: int = _PASSES
) -> tuple[Array, Array]:
    """Scores and axes, in time linear in the stored values. Trailing components are approximate."""
    width, size = matrix.shape[1], rank + oversampling
    if width <= (passes + 1) * size:
        axes, scores = np.eye(width), matrix.times(np.eye(width))
    else:
        axes, scores = leading_space(matrix, size, seed, keep_passes=True, passes=passes)
    scores = scores.astype(np.float64)
    rotation = leading_eigenvectors(scores.T @ scores, rank)[1]
    return scores @ rotation, axes @ rotation


def principal_components(values: Matrix, n_components: int, seed: int, **effort: int) -> tuple[Array, Array]:
    mean = totals(values, axis=0) / values.shape[0]
    scores, axes = leading_components(Centred(values, mean), n_components, seed, **effort)
    squares = (scores**2).sum(axis=0)
    real = squares > 1e-11 * (squares[0] + len(scores) * mean @ mean)  # smaller ones are rounding
    return scores[:, real], axes[:, real]


def orthonormal(columns: Array) -> Array:
    return linalg.qr(columns, mode="economic", check_finite=False)[0]
