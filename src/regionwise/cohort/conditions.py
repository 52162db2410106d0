"""Two conditions compared on per-sample sums, or on per-sample shares of the regions.

Individuals are the replicates. Spots of one section are not, so without replicates no p-value is given.
"""

import numpy as np
import pandas as pd

from regionwise.annotate.moderated import moderated_t
from regionwise.cohort.design import Design
from regionwise.core.arrays import Array, group_sums

_LEAST_SUM = 10
_LEAST_EXPECTED = 1.5  # counts a sample. Below it, the logarithm says more about depth than about the gene
# With few replicates, counting noise makes variances look more alike than they are, and variable genes then pass.
_MOST_PRIOR_DEGREES = 10


def compare_sums(sums: Array, design: Design, features: pd.Index) -> pd.DataFrame:
    """`sums` is samples x features. Features that are too faint on either side are left out."""
    sums = group_sums(sums, design.replicate, len(design.is_treated))
    depth, total = sums.sum(axis=1), sums.sum(axis=0)
    shallower = min(np.exp(np.log(depth[side] + 1).mean()) for side in (design.is_treated, ~design.is_treated))
    kept = (total >= _LEAST_SUM) & (total / max(total.sum(), 1) * shallower >= _LEAST_EXPECTED)
    if not kept.any():
        return pd.DataFrame()
    logs = np.log2(sums[:, kept] + 0.5)
    # Median ratios, so that a few strongly changed genes do not shift all the others.
    logs -= np.median(logs - logs.mean(axis=0), axis=1, keepdims=True)
    table = _tested(logs, design, trend=True).assign(feature=features[kept])
    return table.iloc[np.lexsort((-table["log2_fold_change"].abs(), table["p_value"].fillna(1)))]


def compare_shares(spots: Array, design: Design) -> pd.DataFrame:
    """`spots` is samples x regions. Shares are tested as log odds, as in propeller (Phipson et al. 2022)."""
    spots = group_sums(spots, design.replicate, len(design.is_treated))
    shares, totals = spots / spots.sum(axis=1, keepdims=True), spots.sum(axis=1, keepdims=True)
    # An absent region gets the same small share in every sample, so that a section's size makes no difference.
    floor = 0.5 / totals.min()
    table = _tested(np.log2((shares + floor) / (1 - shares + floor)), design, trend=False)
    means = {
        "share": shares[design.is_treated].mean(axis=0),
        "reference_share": shares[~design.is_treated].mean(axis=0),
    }
    return table.rename(columns={"log2_fold_change": "log2_odds_ratio"}).assign(**means)


def _tested(values: Array, design: Design, *, trend: bool) -> pd.DataFrame:
    treated = design.is_treated
    if design.matrix is None:
        change = values[treated].mean(axis=0) - values[~treated].mean(axis=0)
        p_value = np.full(len(change), np.nan)
    else:
        change, p_value = moderated_t(values, design.matrix, trend=trend, most_prior_degrees=_MOST_PRIOR_DEGREES)
    sizes = {"n_condition": treated.sum(), "n_reference": (~treated).sum()}
    return pd.DataFrame({"log2_fold_change": change, "p_value": p_value, "test": design.test, **sizes})
