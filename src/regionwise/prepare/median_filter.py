"""The median filter of ion images."""

import numba
import numpy as np
from scipy import sparse

from regionwise.core.arrays import Array, Sparse, blocks


def median_filter(values: Sparse, graph: Sparse) -> Sparse:
    """Each value's median with its neighbours that exist: the 3 x 3 filter, on a grid of pixels."""
    around = (graph + sparse.identity(graph.shape[0], format="csr")).tocsr()
    parts, scratch = [], np.zeros((values.shape[1], around.getnnz(axis=1).max()), np.float32)
    for rows in blocks(*values.shape):
        block = np.zeros((rows.stop - rows.start, values.shape[1]), np.float32)
        _medians(
            values.data, values.indices, values.indptr, around.indices, around.indptr[rows.start :], scratch, block
        )
        parts.append(sparse.csr_matrix(block))
    return sparse.vstack(parts, format="csr")


@numba.njit(cache=True)
def _medians(
    data: Array, columns: Array, starts: Array, around: Array, around_starts: Array, descending: Array, out: Array
) -> None:
    """Insert each channel's non-zero values into its row of `descending`; the zeros are the rest of the row."""
    for i in range(len(out)):
        size = around_starts[i + 1] - around_starts[i]
        descending.fill(0)
        for n in range(size):
            pixel = around[around_starts[i] + n]
            for k in range(starts[pixel], starts[pixel + 1]):
                j, place = columns[k], n
                while place > 0 and descending[j, place - 1] < data[k]:
                    descending[j, place] = descending[j, place - 1]
                    place -= 1
                descending[j, place] = data[k]
        for j in range(out.shape[1]):
            out[i, j] = (descending[j, size // 2] + descending[j, (size - 1) // 2]) / 2
