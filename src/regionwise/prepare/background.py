"""Bare matrix around the tissue of a mass spectrometry image.

The barest pixels of the image's rim stand for the background. A pixel is like them if it holds no more ions above
their level than they do. Whether they really are background is a second question, which has three answers.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse, stats

from regionwise.core.arrays import Array, Sparse, blocks, detections, group_sums, totals, with_data

MIN_PIXELS = 100
_RAISED, _ABSENT = 5, 20  # fold changes


@dataclass(frozen=True)
class Background:
    pixels: Array
    verdict: Literal["certain", "likely", "none"]


def find_background(values: Sparse, graph: Sparse) -> Background:
    """`values` holds the informative channels only."""
    rim, nothing = rim_of(graph), Background(np.zeros(values.shape[0], bool), "none")
    if values.shape[0] < MIN_PIXELS or rim.sum() < 10:
        return nothing
    current = totals(values, axis=1)
    # The rim's pixels, ranked by how much of the inside's ions they hold.
    edge, inner = side_means(values, ~rim, rim)
    held = values[rim].sqrt() @ np.where(inner > edge, 1 / np.sqrt(np.maximum(inner, 1e-30)), 0)
    reference = rim.copy()
    reference[rim] = held <= np.median(held)
    raised = _raised_ions(values, current, reference)
    bare = _no_more_than(raised, reference)
    if bare.all():
        return nothing

    outside, inside = side_means(values, ~bare, bare)
    # Counted in peaks per pixel, so that many rare channels do not outvote the common ones.
    peaks_out, peaks_in = (detections(values, side) / side.sum() for side in (bare, ~bare))
    by_share = inside / current[~bare].mean() > _RAISED * outside / max(current[bare].mean(), 1e-30)
    lacking, absent = (peaks_in[by_share & (inside > fold * outside)].sum() for fold in (_RAISED, _ABSENT))
    own, surrounds = peaks_out[outside > _RAISED * inside].sum(), bare[rim].mean()
    # Two kinds of tissue differ in both directions, and share many ions.
    if lacking < max(peaks_in.sum() / 2, 2 * own) or surrounds < 1 / 3:
        return nothing
    if absent > peaks_in.sum() / 2 and surrounds > 0.9:
        return Background(bare, "certain")
    from regionwise.prepare.median_filter import median_filter  # numba is slow to import

    # With less contrast, single pixels fall on the wrong side, so each is judged with its neighbours.
    around = median_filter(sparse.csr_matrix(raised[:, None], dtype=np.float32), graph).toarray().ravel()
    return Background(_no_more_than(around, reference), "likely")


def _raised_ions(values: Sparse, current: Array, reference: Array) -> Array:
    """An ion counts as raised by its intensity or by its share, so that neither dim nor bright tissue is missed."""
    level = totals(values[reference], axis=0) / reference.sum()
    dimming = np.minimum(current / max(current[reference].mean(), 1e-30), 1)
    raised = []
    for rows in blocks(values.shape[0], values.nnz // values.shape[0]):
        block = values[rows]
        limits = _RAISED * level[block.indices] * dimming[rows].repeat(np.diff(block.indptr))
        raised.append(totals(with_data(block, block.data > limits), axis=1))
    return np.concatenate(raised)


def _no_more_than(raised: Array, reference: Array) -> Array:
    usual = np.median(raised[reference])
    return raised <= usual + 5 * max(stats.median_abs_deviation(raised[reference], scale="normal"), np.sqrt(usual), 0.4)


def rim_of(graph: Sparse) -> Array:
    return graph.getnnz(axis=1) < np.median(graph.getnnz(axis=1))


def side_means(values: Sparse, tissue: Array, bare: Array) -> Array:
    """Each channel's mean off the tissue, and on it."""
    return group_sums(values, np.select([bare, tissue], [0, 1], -1), 2) / np.maximum([[bare.sum()], [tissue.sum()]], 1)


def matrix_peaks(values: Sparse, tissue: Array, bare: Array, ratio: float) -> Array:
    """Channels whose mean off the tissue is more than `ratio` times their mean on it."""
    outside, inside = side_means(values, tissue, bare)
    return outside > ratio * inside
