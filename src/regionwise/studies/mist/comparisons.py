"""Comparisons of methods across samples."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel


def paired_tests(scores: pd.DataFrame, metrics: list[str], reference: str = "mist") -> pd.DataFrame:
    """Two-sided paired t-tests against the reference. A sample is one pair: its folds are averaged first."""
    means = scores.groupby(["method", "sample"], sort=False)[metrics].mean()
    methods = means.index.unique("method")
    rows = []
    for method in methods.drop(reference) if reference in methods else ():
        for metric in metrics:
            pairs = pd.concat([means.loc[reference, metric], means.loc[method, metric]], axis=1).dropna().to_numpy()
            p_value = ttest_rel(*pairs.T).pvalue if len(pairs) > 1 else np.nan
            rows.append((method, metric, len(pairs), *pairs.mean(axis=0), p_value))
    return pd.DataFrame(rows, columns=["method", "metric", "samples", f"{reference}_mean", "mean", "p_value"])


def by_sparsity(genes: pd.DataFrame) -> pd.DataFrame:
    """Quartiles of the genes' RMSE, by the percentage of zeros that the method saw, to the nearest ten."""
    per_gene = genes.groupby(["method", "sample", "feature"], sort=False)[["sparsity", "rmse"]].mean().reset_index()
    per_gene["sparsity"] = (10 * per_gene["sparsity"]).round().astype(int) * 10
    summary = per_gene.groupby(["method", "sparsity"], sort=False)["rmse"].describe(
        percentiles=[0.05, 0.25, 0.5, 0.75, 0.95]
    )
    names = {"count": "n_genes", "5%": "q05", "25%": "q25", "50%": "median", "75%": "q75", "95%": "q95"}
    return summary.rename(columns=names)[list(names.values())].reset_index()
