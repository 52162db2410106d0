"""The tissue mask of Prasad et al. (2022): a cut at the first minimum of an image's density."""

import numpy as np
from scipy import ndimage, signal, sparse

from regionwise.core.arrays import Array, Sparse, blocks, detections, group_sums, with_data
from regionwise.prepare.background import MIN_PIXELS, rim_of, side_means
from regionwise.prepare.median_filter import median_filter

_COMMON = 0.05  # rarer channels are mostly noise, which says nothing about the tissue
_FOLD = 5
_ENOUGH = 1 / 3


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
    """The cut, on a score of how many ions each pixel holds. All pixels are kept unless the low side looks bare.

    It must hold a third of the image's rim, lack a third of the tissue's peaks, and have far fewer ions of its own:
    two kinds of tissue differ in both directions.
    """
    n = values.shape[0]
    common, everything = detections(values) >= _COMMON * n, np.ones(n, bool)
    if n < MIN_PIXELS or not common.any():
        return everything
    means = group_sums(values, np.zeros(n, int), 1)[0] / n
    weights = np.divide(1, np.sqrt(means), out=np.zeros_like(means), where=common)
    roots = (values[rows] for rows in blocks(n, values.nnz // n))
    tissue = above_first_minimum(np.concatenate([with_data(b, np.sqrt(b.data)) @ weights for b in roots]), graph)
    if tissue.all() or not tissue.any():
        return everything
    outside, inside = (side[common] for side in side_means(values, tissue, ~tissue))
    # Counted in peaks per pixel, so that thousands of sporadic noise channels do not outvote the real ions.
    peaks_out, peaks_in = (detections(values, side)[common] / side.sum() for side in (~tissue, tissue))
    lacking, own = peaks_in[inside > _FOLD * outside].sum(), peaks_out[outside > _FOLD * inside].sum()
    rim = rim_of(graph)
    is_bare = (~tissue[rim]).sum() >= _ENOUGH * rim.sum() and lacking >= max(_ENOUGH * peaks_in.sum(), 2 * own)
    return tissue if is_bare else everything
