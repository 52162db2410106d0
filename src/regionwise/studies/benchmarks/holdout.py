"""The MIST paper's holdout: hide a fifth of each well-detected gene's non-zero values, and score their logarithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array, Sparse, totals
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.denoise.base import Estimate
from regionwise.prepare.counts import counts_per_million
from regionwise.prepare.thinning import without_zeros
from regionwise.studies.benchmarks import FOLDS
from regionwise.studies.benchmarks.problem import Problem, Scores
from regionwise.studies.benchmarks.scores import pearson, pearson_by_column, ranks_among, rmse


def holdout_folds(counts: Sparse, n_folds: int, rng: np.random.Generator) -> Array:
    """A fold for each stored value, such that every gene's values are split as evenly as they can be."""
    order = np.lexsort((rng.random(counts.nnz), counts.indices))
    folds = np.empty(counts.nnz, np.int8)
    folds[order] = np.arange(counts.nnz) % n_folds
    return folds


@dataclass
class Holdout:
    counts: Sparse
    depth: Array
    coordinates: Array
    genes: pd.Index
    folds: Array

    @classmethod
    def of(cls, raw: AnnData, seed: int) -> "Holdout":
        """Every spot with a count, and the genes seen in at least half of them. Depth is taken over all genes."""
        depth = totals(raw.X, axis=1)
        spots = raw.obs["in_tissue"].to_numpy() & (depth > 0)
        genes = raw.X[spots].getnnz(axis=0) >= max(spots.sum() / 2, FOLDS)
        if genes.sum() < 2:
            raise InputError("the holdout needs genes that are seen in half of the spots, and there are too few")
        counts = raw.X[spots][:, genes]
        folds = holdout_folds(counts, FOLDS, np.random.default_rng(seed))
        return cls(counts, depth[spots], raw.obsm[Key.spatial][spots], raw.var_names[genes], folds)

    def problem(self, fold: int) -> Problem:
        visible = without_zeros(self.counts, self.counts.data * (self.folds != fold))
        return Problem(visible, self.depth, self.coordinates, partial(self._score, fold, visible))

    def logs(self, counts: Sparse) -> Array:
        return np.log2(counts_per_million(counts, self.depth).toarray() + 1)

    def _score(self, fold: int, visible: Sparse, estimate: Estimate) -> Scores:
        truth, seen = self.logs(self.counts), self.logs(visible)
        hidden = (truth > 0) & (seen == 0)
        delivered = np.log2(np.maximum(estimate.cpm(), 0) + 1)
        summary = {
            "fold": fold,
            "rmse": rmse(delivered[hidden], truth[hidden]),
            "pcc": pearson(delivered[hidden], truth[hidden]),
        }
        known = truth > 0
        ranks = ranks_among(truth, known)
        genes = {
            "fold": fold,
            "feature": self.genes,
            "zero_fraction": 1 - known.mean(axis=0),
            "sparsity": 1 - (seen > 0).mean(axis=0),
            "rmse": np.sqrt(np.mean((delivered - truth) ** 2, axis=0, dtype=np.float64, where=hidden)),
            "pcc": pearson_by_column(delivered, truth, hidden),
            "spearman_masked": pearson_by_column(ranks, ranks_among(seen, known), known),
            "spearman_denoised": pearson_by_column(ranks, ranks_among(delivered, known), known),
        }
        return summary, pd.DataFrame(genes)

    def example(self, gene: str | None, seed: int, threads: int) -> pd.DataFrame:
        """One gene in the first fold: as observed, as MIST saw it, and as MIST restored it."""
        names = list(self.genes.str.casefold())
        if gene and gene.casefold() not in names:
            raise InputError(f"the example gene {gene!r} is not seen in half of the spots")
        j = names.index(gene.casefold()) if gene else int(totals(self.counts, axis=0).argmax())
        problem = self.problem(0)
        estimate, _ = problem.solve("mist", seed=seed, threads=threads)
        return pd.DataFrame(self.coordinates, columns=["x", "y"]).assign(
            feature=self.genes[j],
            observed=self.logs(self.counts)[:, j],
            masked=self.logs(problem.counts)[:, j],
            denoised=np.log2(estimate.cpm()[:, j] + 1),
        )


def problems(raw: AnnData, seed: int, pairs: Sequence[Sequence[str]] = ()) -> list[Problem]:
    holdout = Holdout.of(raw, seed)
    return [holdout.problem(fold) for fold in range(FOLDS)]
