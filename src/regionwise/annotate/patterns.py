"""Features grouped by the shape of their maps."""

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from regionwise.core.arrays import Array, Matrix, Sparse, dense, scale_rows

_LEAST_CORRELATION = 0.6
_FEWEST_FEATURES, _MOST_PATTERNS = 2, 12


def residuals(values: Matrix, depth: Array | None) -> Array:
    """Dense, free of depth, and of variance 1. `depth` is None for intensities."""
    found = dense(values).astype(np.float32)
    if depth is None:
        found = np.sqrt(found) - np.sqrt(found).mean(axis=0)
    else:
        depth = np.maximum(depth, 1).astype(np.float32)[:, None]
        found = (found - depth * (found.sum(axis=0) / depth.sum())) / np.sqrt(depth)
    return found / np.maximum(found.std(axis=0), 1e-12)


def averaging(graph: Sparse) -> Sparse:
    """The matrix that takes the mean of a location and its neighbours."""
    near = sparse.csr_matrix(graph + sparse.identity(graph.shape[0], format="csr"))
    return scale_rows(near, 1 / np.diff(near.indptr))


def group_patterns(maps: Array, graph: Sparse, weights: Array) -> Array:
    """Each column's pattern, from 1 in order of summed weight; 0 for one that shares none.

    Two features are compared only between different locations, so their noise does not lower the correlation.
    """
    if maps.shape[1] < _FEWEST_FEATURES:
        return np.zeros(maps.shape[1], int)
    mean = averaging(graph)
    smooth, own = mean @ maps, np.asarray(mean.multiply(mean).sum(axis=0), np.float32).T
    shared = smooth.T @ smooth - maps.T @ (own * maps)
    scale = np.sqrt(np.where(np.diag(shared) > 0, np.diag(shared), np.inf))
    distances = squareform(1 - np.clip(shared / np.outer(scale, scale), -1, 1).astype(np.float64), checks=False)
    groups = hierarchy.fcluster(hierarchy.linkage(distances, "average"), 1 - _LEAST_CORRELATION, "distance")
    strength = np.bincount(groups, weights) * (np.bincount(groups) >= _FEWEST_FEATURES)
    order = np.argsort(-strength, kind="stable")[: min(_MOST_PATTERNS, np.count_nonzero(strength > 0))]
    numbers = np.zeros(len(strength), int)
    numbers[order] = np.arange(len(order)) + 1
    return numbers[groups]
