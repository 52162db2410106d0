"""Each group against all the others: a rank-sum test that ranks only the non-zero values."""

import numba
import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from regionwise.arrays import Array, Matrix

COLUMNS = [
    "region",
    "feature",
    "log2_fold_change",
    "p_value",
    "p_adjusted",
    "marker",
    "z_score",
    "mean",
    "other_mean",
]


def compare_groups(
    values: Matrix,
    groups: Array,
    names: list[str],
    features: pd.Index,
    *,
    min_fold_change: float = 1.5,
    max_p_adjusted: float = 0.01,
    correct_ties: bool = True,
) -> pd.DataFrame:
    """Two-sided Wilcoxon test (normal approximation) with Benjamini-Hochberg per group.

    Rows of a negative group are left out. Values must not be negative. The fold change is
    (mean + 1) / (other mean + 1). Markers come first, those that separate best on top.
    """
    if len(names) < 2:
        return pd.DataFrame(columns=COLUMNS).astype({"marker": bool})
    columns = sparse.csc_matrix(values)
    sizes = np.bincount(groups[groups >= 0], minlength=len(names)).astype(np.float64)
    rank_sums, sums, ties = _rank_sums(columns.data, columns.indices, columns.indptr, groups, sizes)
    n = sizes.sum()
    tables = []
    for group, name in enumerate(names):
        own, other = sizes[group], n - sizes[group]
        spread = np.sqrt(np.maximum(own * other / 12 * (n + 1 - correct_ties * ties / (n * (n - 1))), 0))
        shift = rank_sums[group] - own * (n + 1) / 2
        z = np.divide(shift, spread, out=np.zeros_like(shift), where=spread > 0)
        p = 2 * special.ndtr(-np.abs(z))
        adjusted = stats.false_discovery_control(p)
        mean, other_mean = sums[group] / own, np.maximum(sums.sum(axis=0) - sums[group], 0) / other
        fold = (mean + 1) / (other_mean + 1)
        # A few extreme spots can raise the mean of a feature whose ranks are lower.
        marker = (fold > min_fold_change) & (adjusted < max_p_adjusted) & (shift > 0)
        cells = (name, features, np.log2(fold), p, adjusted, marker, z, mean, other_mean)
        table = pd.DataFrame(dict(zip(COLUMNS, cells, strict=True)))
        tables.append(table.iloc[np.lexsort((-shift, ~marker))])
    return pd.concat(tables, ignore_index=True)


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
