"""The two-sided Wilcoxon rank-sum test, by its normal approximation. Only the non-zero values are sorted."""

from itertools import pairwise

import numpy as np
from scipy import sparse, special

from regionwise.annotate.markers.comparison import Comparison
from regionwise.core.arrays import Array, Matrix


def compare(values: Matrix, groups: Array, n_groups: int, *, correct_ties: bool = True) -> Comparison:
    """Rows of a negative group are left out. Values must not be negative."""
    columns = sparse.csc_matrix(values)
    sizes = np.bincount(groups[groups >= 0], minlength=n_groups).astype(np.float64)
    rank_sums, sums, ties = _rank_sums(columns, groups, sizes)
    n, own = sizes.sum(), sizes[:, None]
    spread = np.sqrt(np.maximum(own * (n - own) / 12 * (n + 1 - correct_ties * ties / (n * (n - 1))), 0))
    shift = rank_sums - own * (n + 1) / 2
    z = np.divide(shift, spread, out=np.zeros_like(shift), where=spread > 0)
    other_mean = np.maximum(sums.sum(axis=0) - sums, 0) / (n - own)
    return Comparison(z, 2 * special.ndtr(-np.abs(z)), sums / own, other_mean, shift)


def _rank_sums(columns: sparse.csc_matrix, groups: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Per feature: each group's sum of mid-ranks, its sum of values, and the sum of t^3 - t over ties."""
    rank_sums, sums = np.zeros((2, len(sizes), columns.shape[1]))
    ties = np.zeros(columns.shape[1])
    for j, (start, end) in enumerate(pairwise(columns.indptr)):
        group, values = groups[columns.indices[start:end]], columns.data[start:end]
        tested = (group >= 0) & (values != 0)
        group, values = group[tested], values[tested]
        _, place, repeats = np.unique(values, return_inverse=True, return_counts=True)
        zeros = sizes.sum() - len(values)
        above_zeros = (zeros / 2 + np.cumsum(repeats) - repeats / 2)[place]
        rank_sums[:, j] = sizes * (zeros + 1) / 2 + np.bincount(group, above_zeros, len(sizes))
        sums[:, j] = np.bincount(group, values, len(sizes))
        ties[j] = zeros**3 - zeros + np.sum(repeats.astype(np.float64) ** 3 - repeats)
    return rank_sums, sums, ties
