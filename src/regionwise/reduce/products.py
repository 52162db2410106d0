"""A matrix times a few dense columns. For sparse ones, these loops vectorise where scipy's do not."""

import numba
import numpy as np
from scipy import sparse

from regionwise.arrays import Array, Matrix


def times(values: Matrix, columns: Array) -> Array:
    """values @ columns, in the precision of `values`."""
    return _product(values, columns, transposed=False)


def transposed_times(values: Matrix, columns: Array) -> Array:
    return _product(values, columns, transposed=True)


def _product(values: Matrix, columns: Array, *, transposed: bool) -> Array:
    columns = np.ascontiguousarray(columns, np.result_type(values.dtype, np.float32))
    if not sparse.issparse(values):
        return (values.T if transposed else values) @ columns
    rows = sparse.csr_matrix(values)
    out = np.zeros((rows.shape[transposed], columns.shape[1]), columns.dtype)
    _accumulate(rows.data, rows.indices, rows.indptr, columns, out, transposed)
    return out


@numba.njit(cache=True, nogil=True)  # without fastmath, so that every processor sums in the same order
def _accumulate(data: Array, indices: Array, starts: Array, columns: Array, out: Array, transposed: bool) -> None:
    width = np.uint64(columns.shape[1])
    for i in range(len(starts) - 1):
        for n in range(starts[i], starts[i + 1]):
            j, value = np.int64(indices[n]), data[n]
            source, target = (np.uint64(i), np.uint64(j)) if transposed else (np.uint64(j), np.uint64(i))
            for k in range(width):
                out[target, k] += value * columns[source, k]
