"""A quasi-Poisson likelihood ratio test of summed counts, with each spot's depth as its offset.

A deeper spot has fewer zeros, which a test on ranks takes for expression. Sums have no such bias.
"""

import numpy as np
from scipy import sparse, special

from regionwise.annotate.markers.comparison import Comparison
from regionwise.core.arrays import Array, Matrix, Sparse, group_sums, row_blocks, row_view, totals, with_data
from regionwise.core.parallel import each
from regionwise.prepare.counts import MILLION

_FAINT = 0.05  # counts a spot. Added to both sides for the ranking, since a gene that few spots show sets little apart


def compare(values: Matrix, groups: Array, n_groups: int, depth: Array | None = None) -> Comparison:
    """Rows of a negative group are left out. `depth` is needed if these are not all of the genes."""
    counts = sparse.csr_matrix(values)
    depth = totals(counts, axis=1) if depth is None else depth
    sums, scatter = _sums_and_scatter(counts, depth, groups, n_groups)
    exposure, total = np.maximum(group_sums(depth[:, None], groups, n_groups), 1e-9), sums.sum(axis=0)
    others, part = total - sums, exposure / exposure.sum()
    deviance = 2 * (special.kl_div(sums, total * part) + special.kl_div(others, total * (1 - part)))

    # Each side's scatter counts by its weight in the contrast, so one extreme spot cannot make a marker.
    own, other = _dispersion(scatter, sums), _dispersion(scatter.sum(axis=0) - scatter, others)
    dispersion = np.maximum((1 - part) * own + part * other, _dispersion(scatter.sum(axis=0), total))
    mean, other_mean = MILLION * sums / exposure, MILLION * others / (exposure.sum() - exposure)
    z = np.sign(mean - other_mean) * np.sqrt(np.maximum(deviance, 0) / dispersion)
    p_value = 2 * special.stdtr(max(np.count_nonzero(groups >= 0) - n_groups, 1), -np.abs(z))
    faint = _FAINT * MILLION / depth[groups >= 0].mean()
    return Comparison(z, p_value, mean, other_mean, np.abs(z) * np.log((mean + faint) / (other_mean + faint)))


def _dispersion(scatter: Array, sums: Array) -> Array:
    """The variance of a sum over its mean. Counting alone gives 1."""
    return np.maximum(scatter / np.maximum(sums, 1), 1)


def _sums_and_scatter(counts: Sparse, depth: Array, groups: Array, n_groups: int) -> tuple[Array, Array]:
    """Per group and gene: the sum of the counts, and of their squared distances from depth x the group's share."""

    def of(rows: slice) -> Array:
        block = row_view(counts, rows)
        y = block.data.astype(np.float64)
        moments = y, y**2, y * np.repeat(depth[rows], np.diff(block.indptr))
        return np.array([group_sums(with_data(block, moment), groups[rows], n_groups) for moment in moments])

    sums, squares, by_depth = np.sum(each(of, row_blocks(counts)), axis=0)
    exposure, squared_depth = group_sums(np.column_stack([depth, depth**2]), groups, n_groups).T[:, :, None]
    shares = sums / np.maximum(exposure, 1)
    scatter = np.maximum(squares - 2 * shares * by_depth + shares**2 * squared_depth, 0)
    # The share was fitted to these spots, which hides their leverage's part of the scatter.
    return sums, scatter / np.maximum(1 - squared_depth / np.maximum(exposure, 1) ** 2, 1e-3)
