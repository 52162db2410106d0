"""A matrix in memory or in an AnnData file, made sparse without ever being held densely."""

from collections.abc import Iterator
from typing import Any

import anndata
import numpy as np
from scipy import sparse

from regionwise.core.arrays import BLOCK_VALUES, Array, Sparse, blocks
from regionwise.core.limits import check_input_size


def check_size(matrix: Any) -> None:
    if _is_group(matrix):
        locations, features = matrix.attrs["shape"]
        check_input_size(locations, features, matrix["data"].shape[0])
    else:
        check_input_size(*matrix.shape)


def as_sparse(matrix: Any) -> Sparse:
    """`matrix` is an array, a sparse matrix, or an HDF5 or zarr element that holds either."""
    if sparse.issparse(matrix):
        return sparse.csr_matrix(matrix, dtype=np.float32)
    check_size(matrix)
    if _is_group(matrix):
        return sparse.csr_matrix(anndata.io.read_elem(matrix), dtype=np.float32)
    if hasattr(matrix, "to_memory"):  # of an AnnData in backed mode
        return as_sparse(matrix.to_memory())
    compress, stack = (sparse.csr_matrix, sparse.vstack) if _is_by_rows(matrix) else (sparse.csc_matrix, sparse.hstack)
    parts, stored = [], 0
    for band in _bands(matrix):
        rows, columns = np.divmod(np.flatnonzero(band != 0), band.shape[1])
        parts.append(compress((band[rows, columns].astype(np.float32), (rows, columns)), shape=band.shape))
        check_input_size(0, stored=(stored := stored + parts[-1].nnz))
    return sparse.csr_matrix(stack(parts))


def as_counts(matrix: Any) -> Sparse | None:
    """If it holds whole numbers, and not only the 0 and 1 of a mask. Its start rules out most that do not."""
    if not _is_whole(first_values(matrix)):
        return None
    values = as_sparse(matrix)
    is_counts = values.data.max(initial=0) > 1 and all(_is_whole(values.data[part]) for part in blocks(values.nnz, 1))
    return values if is_counts else None


def first_values(matrix: Any) -> Array:
    if hasattr(matrix, "to_memory"):
        matrix = matrix.group
    if _is_group(matrix):
        return matrix["data"][:BLOCK_VALUES]
    if sparse.issparse(matrix):
        return (matrix if matrix.format in ("csr", "csc") else matrix.tocoo()).data[:BLOCK_VALUES]
    band = next(_bands(matrix))
    return band[band != 0]


def _is_whole(values: Array) -> bool:
    return bool(np.all((values >= 0) & (values == np.round(values.astype(np.float64)))))


def _is_group(matrix: Any) -> bool:
    return hasattr(matrix, "keys") and hasattr(matrix, "attrs")


def _chunk(matrix: Any) -> tuple[int, int]:
    return getattr(matrix, "chunks", None) or (1, matrix.shape[1])


def _is_by_rows(matrix: Any) -> bool:
    """A compressed chunk is unpacked whole, so bands follow the chunks, in the direction in which they are smaller."""
    (height, width), (rows, columns) = _chunk(matrix), matrix.shape
    return height * columns <= max(width * rows, BLOCK_VALUES)


def _bands(matrix: Any) -> Iterator[Array]:
    axis = 0 if _is_by_rows(matrix) else 1
    side = max(_chunk(matrix)[axis], 1)
    for part in blocks(-(-matrix.shape[axis] // side), side * matrix.shape[1 - axis]):
        band = slice(part.start * side, part.stop * side)
        yield np.asarray(matrix[:, band] if axis else matrix[band])
