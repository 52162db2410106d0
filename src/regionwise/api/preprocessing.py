"""Quality control and normalisation, by modality."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.api import dropped
from regionwise.api.state import graph_of, is_counts, keep_own_columns, record, unit_of
from regionwise.arrays import Sparse, subset, totals
from regionwise.errors import InputError
from regionwise.genes import symbols_for
from regionwise.io import sections
from regionwise.io.features import is_gene
from regionwise.io.readers.h5ad import measured_values, own_arrays, stored_coordinates
from regionwise.prepare import filters, spectra
from regionwise.prepare.checks import check_values
from regionwise.prepare.counts import counts_per_million


def preprocess(adata: AnnData, **settings: Any) -> AnnData:
    """Return a new AnnData of the locations and features that pass quality control, with `layers["cpm"]`.

    Parameters for counts
    ---------------------
    min_counts, max_mito_fraction
        Limits for a spot. By default only empty spots and clear outliers for this sample are dropped.
    min_spots
        The fewest spots in which a gene must be seen: 10, or fewer on a small slide.

    Parameters for mass spectra
    ---------------------------
    mask
        "auto" drops a background that is beyond doubt, and marks a likely one in `obs["background"]`.
        Or "none", "density", or the m/z of an ion that marks the tissue.
    matrix_ratio
        A channel is dropped if its mean off the tissue is over 0.5 times its mean on it.
    min_pixel_fraction
        Rarer channels are dropped. "auto" keeps those in 20% of the pixels, and rarer ones whose pixels lie together.
    normalisation
        "tic", "rms", "none", or the m/z of a reference ion.
    smooth
        Keep the 3 x 3 median of each ion image in `layers["smoothed"]`, for the papers' clustering methods.

    The limits that were used are kept in `uns["regionwise"]["qc"]`. The values of the features that were dropped
    stay in `obsm["dropped_features"]`, since a joint run may need a gene that is rare in this sample alone.
    """
    return preprocess_with_table(adata, **settings)[0]


def preprocess_with_table(
    adata: AnnData, *, smooth: bool = True, normalisation: str | float = "tic", **settings: Any
) -> tuple[AnnData, pd.DataFrame]:
    """As `preprocess`, with a row for every input location that says why it was dropped, if it was."""
    values, var = measured_values(adata, "the AnnData", find_counts=is_counts(adata))
    if not (genes := is_gene(var)).all():
        values, var = values[:, genes], var[genes]
    check_values(values, "the AnnData", are_counts=is_counts(adata))
    table = _locations(adata, values)
    if is_counts(adata):
        symbols = symbols_for(var.get("symbol", var.index).astype(str))
        features, facts = filters.filter_counts(values, symbols, table, unit_of(adata), **settings)
    else:
        features, facts = spectra.filter_spectra(values, var.index, table, **settings)
        if not isinstance(normalisation, str):
            reference, scaled_how = spectra.reference_ion(values, var.index, table, normalisation)

    kept = filters.passing(table)
    prepared = AnnData(subset(values, kept, features), obs=adata.obs[kept], var=var[features].copy())
    prepared.uns = deepcopy(dict(adata.uns))
    prepared.obsm = {name: part[kept] for name, part in own_arrays(adata).items()}
    prepared.obsm["spatial"] = table.loc[kept, ["x", "y"]].to_numpy()
    keep_own_columns(prepared, "qc", ["total_counts", "background"])
    prepared.obs["total_counts"] = table["total"].to_numpy()[kept]
    dropped.store(prepared, subset(values, kept, ~features), var[~features])
    if is_counts(adata):
        prepared.layers["cpm"] = counts_per_million(prepared.X)
        if "control_counts" in table and (
            n_controls := adata.uns.get("regionwise", {}).get("read", {}).get("controls")
        ):
            facts |= filters.control_facts(prepared.X, table["control_counts"].to_numpy()[kept], n_controls)
    else:
        if isinstance(normalisation, str):
            by, scaled_how = spectra.divisors(prepared.X, normalisation)
        else:
            by = reference[kept]
        prepared.layers["cpm"] = spectra.scaled(prepared.X, by)
        facts |= {"normalisation": normalisation, "methods": f"{facts['methods']} {scaled_how}".strip()}
        if "background" in table:
            prepared.obs["background"] = table["background"].to_numpy()[kept]
        if smooth:
            from regionwise.prepare.median_filter import median_filter  # numba is slow to import

            prepared.layers["smoothed"] = median_filter(prepared.layers["cpm"], graph_of(prepared))
    graph_of(prepared)
    prepared.uns["regionwise"]["modality"] = "st" if is_counts(adata) else "msi"
    record(prepared, "qc", facts | {"input_spots": adata.n_obs, "input_features": len(var)})
    return prepared, table


def _locations(adata: AnnData, values: Sparse) -> pd.DataFrame:
    if (placed := stored_coordinates(adata, "the AnnData")) is None:
        raise InputError("the AnnData has no coordinates in obsm['spatial']")
    if "source" not in adata.uns.get("regionwise", {}):  # `read` has looked already
        sections.choose(adata, placed, None, "the AnnData")
    table = pd.DataFrame(placed[:, :2], columns=["x", "y"])
    table.insert(0, "spot", adata.obs_names)
    table["total"] = totals(values, axis=1)
    table["n_features"] = values.getnnz(axis=1)
    table["reason"] = np.array([filters.OFF_TISSUE, ""], object)[np.asarray(adata.obs.get("in_tissue", True), bool) * 1]
    if is_counts(adata) and "control_counts" in adata.obs:
        table["control_counts"] = adata.obs["control_counts"].to_numpy()
    spared = is_counts(adata) and filters.empty_by_chance(table)
    filters.drop(table, (table["total"] == 0) & np.logical_not(spared), "empty")
    return table
