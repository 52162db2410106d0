"""Seurat's choice of variable genes: dispersion, standardised among genes of similar mean."""

import numpy as np
import pandas as pd

from regionwise.arrays import Array, Sparse, totals, with_data

_BINS = 20


def most_variable(cpm: Sparse, n_genes: int) -> Array:
    """Indices, in order, of the most variable genes."""
    n = cpm.shape[0]
    mean = totals(cpm, axis=0) / n
    variance = (totals(with_data(cpm, cpm.data**2), axis=0) - n * mean**2) / max(n - 1, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        dispersion = pd.Series(np.log(variance / mean)).replace(-np.inf, np.nan)
    similar = dispersion.groupby(pd.cut(np.log1p(mean), _BINS), observed=True)
    centre, spread = similar.transform("mean"), similar.transform("std")
    # A gene alone in its bin scores 1.
    score = ((dispersion - centre) / spread).mask(spread.isna() & dispersion.notna(), 1.0)
    return np.sort(np.argsort(-score.fillna(-np.inf).to_numpy(), kind="stable")[: max(n_genes, 1)])
