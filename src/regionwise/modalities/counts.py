"""Spatial transcriptomics: counts of molecules, with Poisson noise and a depth for each location."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from regionwise import reduce
from regionwise.annotate.markers import Comparison, counts
from regionwise.core.arrays import Array, Matrix, Sparse, scale_rows, totals
from regionwise.core.keys import Key
from regionwise.core.methods import RegionMethod, lookup
from regionwise.core.modality import Modality, Normalise
from regionwise.genes import symbols_for
from regionwise.prepare.counts import counts_per_million
from regionwise.prepare.filters import filter_counts
from regionwise.prepare.size_factors import size_factors
from regionwise.regions.base import Tissue
from regionwise.regions.domains.components import GeneComponents


class Counts(Modality):
    key = "st"
    feature, locations, heading, prefix = "gene", "spots", "Gene", ""
    total, value_unit, denoised = "counts", "log2(CPM + 1)", "denoised"
    modelled_layer, denoised_layer = None, Key.imputed
    whole_numbers, least_dispersion, one_covariance, marker_test = True, 1.0, True, "counts"
    embedding = GeneComponents

    def prepare(
        self, values: Sparse, var: pd.DataFrame, table: pd.DataFrame, **settings: Any
    ) -> tuple[Array, Normalise, dict[str, Any]]:
        genes, limits = filter_counts(values, symbols_for(var.get("symbol", var.index).astype(str)), table, **settings)
        return genes, lambda kept, graph: {Key.cpm: counts_per_million(kept)}, limits

    def is_raw(self, values: Sparse, normalised: Sparse) -> bool:
        return bool(np.all((values.data >= 0) & (values.data == np.round(values.data))))

    def depth(self, values: Matrix) -> Array:
        return np.maximum(totals(values, axis=1), 1)

    def homoscedastic(self, values: Matrix, depth: Array, least_sum: float) -> tuple[Array, Matrix, Array]:
        tested = np.flatnonzero((sums := totals(values, axis=0)) >= least_sum)
        return tested, scale_rows(sparse.csr_matrix(values[:, tested]), 1 / np.sqrt(depth)), sums[tested] / depth.sum()

    def offsets(self, values: Matrix, coordinates: Array, groups: Array) -> Array:
        return size_factors(sparse.csr_matrix(values), coordinates, groups, least_dispersion=self.least_dispersion)

    def compare(self, values: Matrix, groups: Array, n: int, offsets: Array | None, correct_ties: bool) -> Comparison:
        return counts.compare(values, groups, n, offsets)

    def profiles(self, tissue: Tissue) -> Matrix:
        from regionwise.reduce import scanpy_steps  # slow to import, and the default methods do not need it

        return scanpy_steps.variable_genes(counts_per_million(tissue.values), tissue.variable_fraction)

    def default_space(self, method: RegionMethod, reduction: str | None) -> tuple[str, int | None]:
        return reduction or "pca", None if reduction == "tsne" else 30

    def reducer(self, reduction: str) -> Callable[..., Array]:
        from regionwise.reduce import scanpy_steps

        return scanpy_steps.pca if reduction == "pca" else lookup(reduce.METHODS, reduction)

    def displayed(self, cpm: Array) -> Array:
        return np.log2(cpm + 1)
