"""Add genes that are independent by construction, and count the correlations that denoising gives them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import totals
from regionwise.core.keys import Key
from regionwise.denoise.base import Estimate
from regionwise.studies.benchmarks.problem import Problem, Scores
from regionwise.studies.benchmarks.scores import spearman_matrix
from regionwise.studies.benchmarks.thinning import testable

SHARES = np.geomspace(2e-5, 5e-4, 60)
CORRELATED = 0.3


def problems(raw: AnnData, seed: int, pairs: Sequence[Sequence[str]] = ()) -> list[Problem]:
    """The details hold the correlation of those `pairs` of real genes that the sample has."""
    adata = testable(raw)
    added = np.random.default_rng([seed, 2]).poisson(np.outer(totals(adata.X, axis=1), SHARES))
    counts = sparse.hstack([adata.X, sparse.csr_matrix(added)], format="csr", dtype=np.float32)
    present = {"-".join(pair): adata.var_names.get_indexer(pair) for pair in pairs if set(pair) <= set(adata.var_names)}

    def score(estimate: Estimate) -> Scores:
        cpm = estimate.cpm()
        independent = spearman_matrix(cpm[:, adata.n_vars :])[np.triu_indices(len(SHARES), k=1)]
        real = [(name, spearman_matrix(cpm[:, columns])[0, 1]) for name, columns in present.items()]
        return {"false_pairs": np.mean(np.abs(independent) > CORRELATED)}, pd.DataFrame(
            real, columns=["genes", "spearman"]
        )

    return [Problem(counts, totals(counts, axis=1), adata.obsm[Key.spatial], score)]
