"""The genes that vary more than others of a similar mean, as BayesSpace has them chosen."""

import numpy as np
import pandas as pd
from sklearn.utils.sparsefuncs import mean_variance_axis

from regionwise.core.arrays import Array, Sparse

_BINS = 20


def most_variable_about_trend(logs: Sparse, n_genes: int) -> Array:
    """Indices, in order, of the genes whose variance is furthest above the running median for their mean."""
    mean, variance = mean_variance_axis(logs.astype(np.float64), axis=0)
    by_mean = pd.Series(variance).iloc[np.argsort(mean, kind="stable")]
    excess = by_mean - by_mean.rolling(1 + len(mean) // _BINS, center=True, min_periods=1).median()
    return np.sort(excess.nlargest(n_genes).index)
