"""The tissue mask, matrix peaks and the median filter of a mass spectrometry image."""

import numba
import numpy as np
from scipy import ndimage, signal, sparse

from regionwise.arrays import Array, Sparse, blocks, detections, group_sums, with_data

_COMMON = 0.05  # rarer channels are mostly noise, which says nothing about the tissue
_MIN_PIXELS = 100  # for a density with trustworthy minima
_FOLD = 5
_ENOUGH = 1 / 3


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


def above_first_minimum(image: Array, graph: Sparse) -> Array:
    """Pixels whose median-filtered value lies above the first clear minimum of its density; all, if it has none."""
    smooth = median_filter(sparse.csr_matrix(image[:, None].astype(np.float32)), graph).toarray().ravel()
    counts, edges = np.histogram(smooth, 128, (smooth.min(), np.percentile(smooth, 99)))
    density = np.pad(ndimage.gaussian_filter1d(counts.astype(float), 3, mode="constant"), 1)
    modes, _ = signal.find_peaks(density, prominence=(0.5 * density + 0.005 * density.max(), None))
    if len(modes) < 2:
        return np.ones(len(image), bool)
    valley = density[modes[0] : modes[1]]
    return smooth > edges[modes[0] + int(np.median(np.flatnonzero(valley == valley.min())))]


def tissue_mask(values: Sparse, graph: Sparse) -> Array:
    """Bare matrix holds few of the image's ions. All pixels are kept unless such a group is unmistakable.

    It must hold a third of the image's rim, lack a third of the tissue's peaks, and have far fewer ions of its own:
    two kinds of tissue differ in both directions.
    """
    n = values.shape[0]
    common, everything = detections(values) >= _COMMON * n, np.ones(n, bool)
    if n < _MIN_PIXELS or not common.any():
        return everything
    means = group_sums(values, np.zeros(n, int), 1)[0] / n
    weights = np.divide(1, np.sqrt(means), out=np.zeros_like(means), where=common)
    roots = (values[rows] for rows in blocks(n, values.nnz // n))
    tissue = above_first_minimum(np.concatenate([with_data(b, np.sqrt(b.data)) @ weights for b in roots]), graph)
    if tissue.all() or not tissue.any():
        return everything
    outside, inside = (side[common] for side in _side_means(values, tissue, ~tissue))
    # Counted in peaks per pixel, so that thousands of sporadic noise channels do not outvote the real ions.
    peaks_out, peaks_in = (detections(values, side)[common] / side.sum() for side in (~tissue, tissue))
    lacking, own = peaks_in[inside > _FOLD * outside].sum(), peaks_out[outside > _FOLD * inside].sum()
    rim = graph.getnnz(axis=1) < np.median(graph.getnnz(axis=1))
    is_bare = (~tissue[rim]).sum() >= _ENOUGH * rim.sum() and lacking >= max(_ENOUGH * peaks_in.sum(), 2 * own)
    return tissue if is_bare else everything


def _side_means(values: Sparse, tissue: Array, bare: Array) -> Array:
    """Each channel's mean off the tissue, and on it."""
    return group_sums(values, np.select([bare, tissue], [0, 1], -1), 2) / np.maximum([[bare.sum()], [tissue.sum()]], 1)


def matrix_peaks(values: Sparse, tissue: Array, bare: Array, ratio: float) -> Array:
    """Channels whose mean off the tissue is more than `ratio` times their mean on it."""
    outside, inside = _side_means(values, tissue, bare)
    return outside > ratio * inside
