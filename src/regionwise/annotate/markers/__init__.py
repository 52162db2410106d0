"""Markers: each group of locations against all the others.

`counts` and `rank_sum` are the two tests. Each gives a `Comparison`, from which the table is made.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from regionwise.annotate.markers.comparison import Comparison
from regionwise.arrays import Array, Matrix, group_sums, with_data
from regionwise.statistics import benjamini_hochberg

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
    "share_inside",
    "share_outside",
]


def no_markers() -> pd.DataFrame:
    return pd.DataFrame(columns=COLUMNS).astype({"marker": bool})


def marker_table(
    compared: Comparison,
    values: Matrix,
    groups: Array,
    names: list[str],
    features: pd.Index,
    *,
    min_fold_change: float = 1.5,
    max_p_adjusted: float = 0.01,
    only_markers: bool = False,
) -> pd.DataFrame:
    """A row per named group and feature, with Benjamini-Hochberg per group. Markers come first, the best on top."""
    stored = sparse.csr_matrix(values)
    seen = group_sums(with_data(stored, (stored.data != 0).astype(np.int32)), groups, len(compared.z))
    sizes = np.bincount(groups[groups >= 0], minlength=len(compared.z))[:, None]
    inside, outside = seen / sizes, (seen.sum(axis=0) - seen) / (sizes.sum() - sizes)
    adjusted, fold = benjamini_hochberg(compared.p_value), compared.fold_change
    # A few extreme locations can raise the mean of a feature that the test finds lower.
    marker = (fold > min_fold_change * compared.background) & (adjusted < max_p_adjusted) & (compared.z > 0)
    columns = np.log2(fold), compared.p_value, adjusted, marker, compared.z, compared.mean, compared.other_mean
    tables = []
    for group, name in enumerate(names):
        order = np.lexsort((-compared.separation[group], ~marker[group]))
        order = order[: marker[group].sum()] if only_markers else order
        cells = name, features[order], *(column[group, order] for column in (*columns, inside, outside))
        tables.append(pd.DataFrame(dict(zip(COLUMNS, cells, strict=True))))
    return pd.concat(tables, ignore_index=True)
