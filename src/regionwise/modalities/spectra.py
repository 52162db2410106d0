"""Mass spectrometry imaging: intensities, which are normalised first, and whose square roots have even noise."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from regionwise import reduce
from regionwise.annotate.markers import Comparison, rank_sum, scaling
from regionwise.core.arrays import Array, Matrix, Sparse, scale_rows, totals
from regionwise.core.keys import Key
from regionwise.core.methods import RegionMethod, lookup
from regionwise.core.modality import Modality, Normalise
from regionwise.modalities.counts import Counts
from regionwise.prepare import filters, spectra
from regionwise.regions.base import Tissue
from regionwise.regions.domains.components import IonComponents, stabilised


class Spectra(Modality):
    key = "msi"
    feature, locations, heading, prefix = "ion", "pixels", "m/z", "m/z "
    total, value_unit, denoised = "total ion current", "% of ion current", "median-filtered"
    modelled_layer, denoised_layer = Key.cpm, Key.smoothed
    whole_numbers, least_dispersion, one_covariance, marker_test = False, 1e-12, False, "rank_sum"
    embedding = IonComponents

    def prepare(
        self,
        values: Sparse,
        var: pd.DataFrame,
        table: pd.DataFrame,
        *,
        normalisation: str | float = "tic",
        smooth: bool = True,
        **settings: Any,
    ) -> tuple[Array, Normalise, dict[str, Any]]:
        channels, limits = spectra.filter_spectra(values, var.index, table, **settings)
        if not isinstance(normalisation, str):
            reference, limits["reference_ion"] = spectra.reference_ion(values, var.index, table, normalisation)

        def normalise(kept: Sparse, graph: Sparse) -> dict[str, Sparse]:
            if isinstance(normalisation, str):
                cpm = spectra.scaled(kept, spectra.divisors(kept, normalisation))
            else:
                cpm = spectra.scaled(kept, reference[filters.passing(table)])
            if not smooth:
                return {Key.cpm: cpm}
            from regionwise.prepare.median_filter import median_filter  # numba is slow to import

            return {Key.cpm: cpm, Key.smoothed: median_filter(cpm, graph)}

        return channels, normalise, limits | {"normalisation": normalisation}

    def is_raw(self, values: Sparse, normalised: Sparse) -> bool:
        back = scale_rows(normalised, totals(values, axis=1) / totals(normalised, axis=1).clip(1e-30))
        return bool(abs(back - values).sum() <= 1e-3 * abs(values).sum())

    def depth(self, values: Matrix) -> Array:
        return np.ones(values.shape[0])

    def homoscedastic(self, values: Matrix, depth: Array, least_sum: float) -> tuple[Array, Matrix, Array]:
        return np.arange(values.shape[1]), stabilised(values).astype(np.float64), np.zeros(values.shape[1])

    def offsets(self, values: Matrix, coordinates: Array, groups: Array) -> None:
        return None

    def compare(self, values: Matrix, groups: Array, n: int, offsets: Array | None, correct_ties: bool) -> Comparison:
        return rank_sum.compare(values, groups, n, correct_ties=correct_ties)

    def discounted(self, compared: Comparison, raw: Matrix, groups: Array) -> Comparison:
        return scaling.discounted(compared, raw, groups)

    def profiles(self, tissue: Tissue) -> Matrix:
        return tissue.values if tissue.smoothed is None else tissue.smoothed

    def default_space(self, method: RegionMethod, reduction: str | None) -> tuple[str, int | None]:
        if method.spectra_space == "as counts":
            return Counts().default_space(method, reduction)
        return reduction or method.spectra_space, None

    def reducer(self, reduction: str) -> Callable[..., Array]:
        return lookup(reduce.METHODS, reduction)

    def displayed(self, cpm: Array) -> Array:
        return cpm / 1e4
