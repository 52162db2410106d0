"""The two-sided Wilcoxon rank-sum test, by its normal approximation. Only the non-zero values are sorted."""

import numba
import numpy as np
from scipy import sparse, special

from regionwise.annotate.markers.comparison import Comparison
from regionwise.arrays import Array, Matrix


def compare(values: Matrix, groups: Array, n_groups: int, *, correct_ties: bool = True) -> Comparison:
    """Rows of a negative group are left out. Values must not be negative."""
    columns = sparse.csc_matrix(values)
    sizes = np.bincount(groups[groups >= 0], minlength=n_groups).astype(np.float64)
    rank_sums, sums, ties = _rank_sums(columns.data, columns.indices, columns.indptr, groups, sizes)
    n, own = sizes.sum(), sizes[:, None]
    spread = np.sqrt(np.maximum(own * (n - own) / 12 * (n + 1 - correct_ties * ties / (n * (n - 1))), 0))
    shift = rank_sums - own * (n + 1) / 2
    z = np.divide(shift, spread, out=np.zeros_like(shift), where=spread > 0)
    other_mean = np.maximum(sums.sum(axis=0) - sums, 0) / (n - own)
    return Comparison(z, 2 * special.ndtr(-np.abs(z)), sums / own, other_mean, shift)


@numba.njit(cache=True)
def _rank_sums(data: Array, rows: Array, starts: Array, groups: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Per feature: each group's sum of mid-ranks, its sum of values, and the sum of t^3 - t over ties."""
    n_features = len(starts) - 1
    rank_sums, sums = np.zeros((len(sizes), n_features)), np.zeros((len(sizes), n_features))
    ties = np.zeros(n_features)
    for j in range(n_features):
        group, values = groups[rows[starts[j] : starts[j + 1]]], data[starts[j] : starts[j + 1]]
        tested = (group >= 0) & (values != 0)
        order = np.argsort(values[tested], kind="mergesort")
        group, values = group[tested][order], values[tested][order]
        zeros = sizes.sum() - len(values)
        zero_rank = (zeros + 1) / 2
        rank_sums[:, j] = sizes * zero_rank
        ties[j] = zeros**3 - zeros
        first = 0
        while first < len(values):
            last = first
            while last < len(values) and values[last] == values[first]:
                last += 1
            for i in range(first, last):
                rank_sums[group[i], j] += zeros + (first + last + 1) / 2 - zero_rank
                sums[group[i], j] += values[i]
            ties[j] += float(last - first) ** 3 - (last - first)
            first = last
    return rank_sums, sums, ties
