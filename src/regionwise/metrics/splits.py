"""Ways to hide part of a count matrix from a method."""

import numpy as np

from regionwise.arrays import Array, Sparse, with_data


def holdout_folds(counts: Sparse, n_folds: int, rng: np.random.Generator) -> Array:
    """A fold for each stored value, such that every gene's values are split as evenly as they can be."""
    order = np.lexsort((rng.random(counts.nnz), counts.indices))
    folds = np.empty(counts.nnz, np.int8)
    folds[order] = np.arange(counts.nnz) % n_folds
    return folds


def thin(counts: Sparse, keep: float, rng: np.random.Generator) -> tuple[Sparse, Sparse]:
    """Send each molecule to the first matrix with probability `keep`, and otherwise to the second."""
    kept = rng.binomial(counts.data.astype(np.int64), keep).astype(np.float32)
    return without_zeros(counts, kept), without_zeros(counts, counts.data - kept)


def without_zeros(pattern: Sparse, data: Array) -> Sparse:
    matrix = with_data(pattern, data).copy()
    matrix.eliminate_zeros()
    return matrix
