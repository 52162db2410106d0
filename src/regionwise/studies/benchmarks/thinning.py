"""Predict molecules that the method never saw. Unlike the holdout, this charges for invented expression."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import totals
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.denoise.base import Estimate
from regionwise.prepare.thinning import thin
from regionwise.studies.benchmarks.problem import Problem, Scores
from regionwise.studies.benchmarks.scores import thinning_deviance

KEEP = 0.8


def testable(raw: AnnData) -> AnnData:
    """Spots with at least 100 counts, and genes seen in at least 10 of them."""
    spots = raw[raw.obs["in_tissue"].to_numpy() & (totals(raw.X, axis=1) >= 100)]
    genes = spots.X.getnnz(axis=0) >= 10
    if genes.sum() < 2:
        raise InputError("too few spots have the 100 counts that the denoising tests need")
    return spots[:, genes].copy()


def problems(raw: AnnData, seed: int, pairs: Sequence[Sequence[str]] = ()) -> list[Problem]:
    adata = testable(raw)
    train, test = thin(adata.X, KEEP, np.random.default_rng([seed, 1]))

    def score(estimate: Estimate) -> Scores:
        return {"deviance": thinning_deviance(np.maximum(estimate.cpm(), 0), train, test)}, pd.DataFrame()

    return [Problem(train, totals(train, axis=1), adata.obsm[Key.spatial], score)]
