"""Array types, and the few operations that sparse and dense matrices spell differently."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = sparse.csr_matrix
Matrix: TypeAlias = Array | Sparse

BLOCK_VALUES = 4_000_000


def dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)  # type: ignore[union-attr]


def totals(matrix: Matrix, axis: int) -> Array:
    """Sums in float64, a block of rows at a time, so that no float64 copy of the matrix is made."""
    if not sparse.issparse(matrix):
        return matrix.sum(axis=axis, dtype=np.float64)
    csr, parts = sparse.csr_matrix(matrix), []
    for rows in blocks(csr.shape[0], csr.nnz // max(csr.shape[0], 1)):
        starts = csr.indptr[rows.start : rows.stop + 1]
        stored = slice(starts[0], starts[-1])
        arrays = csr.data[stored].astype(np.float64), csr.indices[stored], starts - starts[0]
        block = sparse.csr_matrix(arrays, shape=(len(starts) - 1, csr.shape[1]))
        parts.append(block @ np.ones(csr.shape[1]) if axis == 1 else np.ones(block.shape[0]) @ block)
    return np.concatenate(parts) if axis == 1 else np.sum(parts, axis=0)


def scale_rows(matrix: Sparse, factors: Array) -> Sparse:
    """A float32 matrix with row i times factors[i]. It shares its index arrays with the input."""
    data = np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    data *= matrix.data
    return with_data(matrix, data)


def with_data(matrix: Sparse, data: Array) -> Sparse:
    return sparse.csr_matrix((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def blocks(length: int, width: int) -> Iterator[slice]:
    """Slices of `length` items, each small enough to hold densely at `width` values an item."""
    step = max(1, BLOCK_VALUES // max(width, 1))
    return (slice(start, min(start + step, length)) for start in range(0, max(length, 1), step))


def unit_rows(values: Array) -> Array:
    """Centre rows and scale them to length 1, so that dot products are Pearson correlations.

    A constant row becomes zero: it correlates with nothing.
    """
    centred = values - values.mean(axis=1, keepdims=True)
    centred[np.ptp(values, axis=1) == 0] = 0
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return centred / np.where(lengths > 0, lengths, 1)


def group_sums(values: Matrix, groups: Array, n_groups: int) -> Array:
    """Sum the rows of each group 0..n_groups-1. Rows of a negative group are left out."""
    rows = np.flatnonzero(groups >= 0)
    ones = np.ones(len(rows), dtype=values.dtype)
    return dense(sparse.csr_matrix((ones, (groups[rows], rows)), shape=(n_groups, len(groups))) @ values)


def detections(matrix: Sparse, rows: Array | None = None) -> Array:
    """In how many of the rows (a mask) each column is non-zero."""
    chosen = np.arange(matrix.shape[0]) if rows is None else np.flatnonzero(rows)
    parts = blocks(len(chosen), matrix.nnz // matrix.shape[0])
    return np.sum([matrix[chosen[part]].getnnz(axis=0) for part in parts], axis=0)


def subset(matrix: Sparse, rows: Array, columns: Array) -> Sparse:
    """The rows and columns of two masks, without a full copy on the way."""
    kept = np.repeat(rows, np.diff(matrix.indptr))
    for part in blocks(matrix.nnz, 1):
        kept[part] &= columns[matrix.indices[part]]
    indices, renumbered = matrix.indices[kept], (np.cumsum(columns) - 1).astype(matrix.indices.dtype)
    for part in blocks(len(indices), 1):
        indices[part] = renumbered[indices[part]]
    sizes = [np.count_nonzero(kept[matrix.indptr[i] : matrix.indptr[i + 1]]) for i in np.flatnonzero(rows)]
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(indices.dtype)
    return sparse.csr_matrix((matrix.data[kept], indices, starts), shape=(rows.sum(), columns.sum()))
