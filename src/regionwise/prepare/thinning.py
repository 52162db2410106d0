"""Splitting the molecules of a count matrix at random."""

import numpy as np

from regionwise.arrays import Array, Sparse, with_data


def thin(counts: Sparse, keep: float, rng: np.random.Generator) -> tuple[Sparse, Sparse]:
    """Send each molecule to the first matrix with probability `keep`, and otherwise to the second."""
    kept = rng.binomial(counts.data.astype(np.int64), keep).astype(np.float32)
    return without_zeros(counts, kept), without_zeros(counts, counts.data - kept)


def without_zeros(pattern: Sparse, data: Array) -> Sparse:
    matrix = with_data(pattern, data).copy()
    matrix.eliminate_zeros()
    return matrix
