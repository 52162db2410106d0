"""Two conditions compared on per-sample sums, with variances moderated as in limma-trend (Smyth 2004).

Samples are the replicates. Spots of one section are not, so without replicates no p-value is given.
"""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from regionwise.arrays import Array

MIN_SUM = 10


def compare_sums(sums: Array, is_treated: Array, features: pd.Index) -> pd.DataFrame:
    """`sums` is samples x features. Features with under 10 in all are left out."""
    kept = sums.sum(axis=0) >= MIN_SUM
    if not kept.any():
        return pd.DataFrame()
    logs = np.log2(sums[:, kept] + 0.5)
    # Median ratios, so that a few strongly changed genes do not shift all the others.
    logs -= np.median(logs - logs.mean(axis=0), axis=1, keepdims=True)
    treated, reference = logs[is_treated], logs[~is_treated]
    change = treated.mean(axis=0) - reference.mean(axis=0)
    table = pd.DataFrame({"feature": features[kept], "log2_fold_change": change, "p_value": np.nan})
    if min(len(treated), len(reference)) < 2:
        return table.assign(test="descriptive").sort_values("log2_fold_change", key=abs, ascending=False)

    degrees = len(logs) - 2
    variance = (treated.var(axis=0) * len(treated) + reference.var(axis=0) * len(reference)) / degrees
    prior, prior_degrees = variance_prior(variance, degrees, logs.mean(axis=0))
    moderated = (prior * prior_degrees + variance * degrees) / (prior_degrees + degrees)
    t = change / np.sqrt(moderated * (1 / len(treated) + 1 / len(reference)))
    table["p_value"] = 2 * stats.t.sf(np.abs(t), degrees + prior_degrees)
    return table.assign(test="moderated t").sort_values("p_value")


def variance_prior(variance: Array, degrees: int, abundance: Array) -> tuple[Array, float]:
    """The scaled inverse chi-square that fits the moments of the log variances, its scale following abundance."""
    logs = (
        np.log(np.maximum(variance, 1e-3 * np.median(variance) + 1e-12))
        - special.digamma(degrees / 2)
        + np.log(degrees / 2)
    )
    order = min(3, len(np.unique(abundance)) // 30)
    trend = (
        np.polynomial.Polynomial.fit(abundance, logs, order)(abundance) if order else np.full_like(logs, logs.mean())
    )
    excess = np.mean((logs - trend) ** 2) - special.polygamma(1, degrees / 2)
    # All features together cannot know more about a variance than their own degrees of freedom.
    most = degrees * len(variance) / 2
    is_small = excess <= special.polygamma(1, most)
    half = most if is_small else optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-3, most)
    return np.exp(trend + special.digamma(half) - np.log(half)), 2 * half
