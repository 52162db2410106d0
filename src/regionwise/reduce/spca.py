"""Spatial PCA (Jombart et al. 2008): the leading eigenvectors of X'(W + W')X / 2n, with W the neighbours' mean."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from regionwise.core.arrays import Array, Matrix, totals
from regionwise.reduce.pca import leading_eigenvectors, signed
from regionwise.spatial.neighbours import averaging, neighbour_graph

_EXACT_UP_TO = 200


def reduce(values: Matrix, coordinates: Array, *, n_components: int = 4, seed: int = 0) -> Array:
    n, width = values.shape
    mean, neighbours = (totals(values, axis=0) / n).astype(values.dtype), averaging(neighbour_graph(coordinates))
    symmetric = ((neighbours + neighbours.T) / (2 * n)).astype(values.dtype)

    def scores(axes: Array) -> Array:
        axes = axes.astype(values.dtype)
        return values @ axes - mean @ axes

    def product(axes: Array) -> Array:
        lagged = symmetric @ scores(axes)
        return values.T @ lagged - np.multiply.outer(mean, lagged.sum(axis=0))

    if width <= max(_EXACT_UP_TO, n_components):
        return scores(leading_eigenvectors(product(np.eye(width)), n_components)[1])
    start = np.random.default_rng(seed).normal(size=width)
    axes = eigsh(
        LinearOperator((width, width), product, dtype=np.float64), n_components, which="LA", v0=start, tol=1e-5
    )[1]
    return scores(signed(axes[:, ::-1]))
