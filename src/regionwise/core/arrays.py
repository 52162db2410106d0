"""Array types, and the few operations that sparse and dense matrices spell differently."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from regionwise.core.parallel import each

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
    csr = sparse.csr_matrix(matrix)

    def of(rows: slice) -> Array:
        block = row_view(csr, rows)
        block = with_data(block, block.data.astype(np.float64))
        return block @ np.ones(csr.shape[1]) if axis == 1 else np.ones(block.shape[0]) @ block

    parts = each(of, row_blocks(csr))
    return np.concatenate(parts) if axis == 1 else np.sum(parts, axis=0)


def row_blocks(matrix: Sparse, times: int = 1) -> Iterator[slice]:
    """Slices of rows that each store about a block of values, or a block over `times`."""
    return blocks(matrix.shape[0], times * matrix.nnz // max(matrix.shape[0], 1))


def row_view(matrix: Sparse, rows: slice) -> Sparse:
    """Adjacent rows, which share the matrix's memory."""
    starts = matrix.indptr[rows.start : rows.stop + 1]
    view = sparse.csr_matrix((len(starts) - 1, matrix.shape[1]), dtype=matrix.dtype)  # its constructor would copy
    view.data, view.indices = matrix.data[starts[0] : starts[-1]], matrix.indices[starts[0] : starts[-1]]
    view.indptr = starts - starts[0]
    return view


def stacked(parts: list[Sparse]) -> Sparse:
    return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")


def columns_of(matrix: Matrix, columns: Array | slice) -> Matrix:
    if not sparse.issparse(matrix):
        return matrix[:, columns]
    csr = sparse.csr_matrix(matrix)
    return stacked(each(lambda rows: row_view(csr, rows)[:, columns], row_blocks(csr)))


def product(matrix: Sparse, other: Array) -> Array:
    return np.concatenate(each(lambda rows: row_view(matrix, rows) @ other, row_blocks(matrix)))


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
    if sparse.issparse(values) and (csr := sparse.csr_matrix(values)).nnz > 2 * BLOCK_VALUES > n_groups * csr.shape[1]:
        parts = each(lambda rows: _members(groups[rows], n_groups, csr.dtype) @ row_view(csr, rows), row_blocks(csr))
        return sum((part.toarray() for part in parts[1:]), parts[0].toarray())
    return dense(_members(groups, n_groups, values.dtype) @ values)


def binned(values: Sparse, groups: Array) -> Sparse:
    """As `group_sums`, for so many groups that the sums stay sparse."""
    members = _members(groups, groups.max() + 1, values.dtype)
    return stacked(
        each(lambda rows: row_view(members, rows) @ values, blocks(members.shape[0], values.nnz // members.shape[0]))
    )


def _members(groups: Array, n_groups: int, dtype: Any) -> Sparse:
    rows = np.flatnonzero(groups >= 0)
    return sparse.csr_matrix((np.ones(len(rows), dtype), (groups[rows], rows)), shape=(n_groups, len(groups)))


def detections(matrix: Sparse, rows: Array | None = None) -> Array:
    """In how many of the rows (a mask) each column is non-zero."""

    def of(part: slice) -> Array:
        return (row_view(matrix, part) if rows is None else row_view(matrix, part)[rows[part]]).getnnz(axis=0)

    return np.sum(each(of, row_blocks(matrix)), axis=0)


def subset(matrix: Sparse, rows: Array, columns: Array) -> Sparse:
    """The rows and columns of two masks, without a full copy on the way."""
    kept = np.repeat(rows, np.diff(matrix.indptr))
    for part in blocks(matrix.nnz, 1):
        kept[part] &= columns[matrix.indices[part]]
    indices, renumbered = matrix.indices[kept], (np.cumsum(columns) - 1).astype(matrix.indices.dtype)
    for part in blocks(len(indices), 1):
        indices[part] = renumbered[indices[part]]
    ones = sparse.csr_matrix((kept.view(np.int8), matrix.indices, matrix.indptr), shape=matrix.shape)
    sizes = product(ones, np.ones(matrix.shape[1], np.int32))[rows]
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(indices.dtype)
    return sparse.csr_matrix((matrix.data[kept], indices, starts), shape=(rows.sum(), columns.sum()))
