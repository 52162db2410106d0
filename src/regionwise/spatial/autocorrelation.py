"""How much neighbours have in common."""

import numpy as np

from regionwise.arrays import Array, Sparse
from regionwise.statistics import ranks


def lag_covariance(graph: Sparse, values: Array) -> Array:
    """Each centred column's mean product over pairs of neighbours. Independent noise adds nothing to it."""
    return np.einsum("ij,ij->j", values, graph @ values, dtype=np.float64) / max(graph.nnz, 1)


def moran_z(graph: Sparse, values: Array, *, on_ranks: bool = False) -> Array:
    """Moran's I of each column, in standard deviations of its value for shuffled locations.

    On ranks, that holds for any distribution: two outliers that happen to touch cannot fake a pattern.
    """
    columns = ranks(values) if on_ranks else values
    centred = columns - columns.mean(axis=0)
    return lag_covariance(graph, centred) / np.maximum(centred.var(axis=0), 1e-300) * np.sqrt(graph.nnz / 2)
