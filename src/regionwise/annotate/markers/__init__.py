"""Markers: each group of locations against all the others.

`counts` and `rank_sum` are the two tests. Each gives a `Comparison`, from which the table is made.
"""

import numpy as np
import pandas as pd
from scipy import sparse, stats

from regionwise.annotate.markers import selection
from regionwise.annotate.markers.comparison import Comparison
from regionwise.annotate.spatial_test import spatial_test
from regionwise.core.arrays import Array, Matrix, columns_of, group_sums, with_data
from regionwise.core.modality import Modality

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


MIN_FOLD_CHANGE, MAX_P_ADJUSTED = 1.5, 0.01


def compare_groups(
    values: Matrix,
    coordinates: Array,
    groups: Array,
    n_groups: int,
    modality: Modality,
    relabelled: Array | None,
    halves: Array | None,
    correct_ties: bool = True,
) -> Comparison:
    """The default test, of counts or of normalised intensities.

    For groups that were found in these values, `relabelled[h]` has them as the features with `halves == h` give them.
    """
    depth = modality.offsets(values, coordinates, groups)

    def compare(groups: Array, features: Array | None = None) -> Comparison:
        chosen = values if features is None else columns_of(values, features)
        return modality.compare(chosen, groups, n_groups, depth, correct_ties)

    def pattern_p(features: Array) -> Array:
        return spatial_test(columns_of(values, features), coordinates, depth).p_value

    if relabelled is None or halves is None:
        return compare(groups)
    return selection.corrected(compare(groups), relabelled, halves, compare, pattern_p)


def raised_and_lowered(
    compared: Comparison, min_fold_change: float = MIN_FOLD_CHANGE, max_p_adjusted: float = MAX_P_ADJUSTED
) -> tuple[Array, Array]:
    """A few extreme locations can raise the mean of a feature that the test finds lower, so both must agree."""
    passes, fold = stats.false_discovery_control(compared.p_value, axis=1) < max_p_adjusted, compared.fold_change
    raised = passes & (fold > min_fold_change * compared.background) & (compared.z > 0)
    return raised, passes & (fold < 1 / min_fold_change) & (compared.z < 0)


def no_markers() -> pd.DataFrame:
    return pd.DataFrame(columns=COLUMNS).astype({"marker": bool})


def marker_table(
    compared: Comparison,
    values: Matrix,
    groups: Array,
    names: list[str],
    features: pd.Index,
    *,
    min_fold_change: float = MIN_FOLD_CHANGE,
    max_p_adjusted: float = MAX_P_ADJUSTED,
    only_markers: bool = False,
) -> pd.DataFrame:
    """A row per named group and feature, with Benjamini-Hochberg per group. Markers come first, the best on top."""
    stored = sparse.csr_matrix(values)
    seen = group_sums(with_data(stored, (stored.data != 0).astype(np.int32)), groups, len(compared.z))
    sizes = np.bincount(groups[groups >= 0], minlength=len(compared.z))[:, None]
    inside, outside = seen / sizes, (seen.sum(axis=0) - seen) / (sizes.sum() - sizes)
    adjusted, fold = stats.false_discovery_control(compared.p_value, axis=1), compared.fold_change
    marker = raised_and_lowered(compared, min_fold_change, max_p_adjusted)[0]
    columns = np.log2(fold), compared.p_value, adjusted, marker, compared.z, compared.mean, compared.other_mean
    tables = []
    for group, name in enumerate(names):
        order = np.lexsort((-compared.separation[group], ~marker[group]))
        order = order[: marker[group].sum()] if only_markers else order
        cells = name, features[order], *(column[group, order] for column in (*columns, inside, outside))
        tables.append(pd.DataFrame(dict(zip(COLUMNS, cells, strict=True))))
    return pd.concat(tables, ignore_index=True)
