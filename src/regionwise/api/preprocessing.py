"""Quality control and normalisation, by modality."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.api.state import is_counts, record
from regionwise.arrays import subset, totals
from regionwise.errors import InputError
from regionwise.prepare import filters
from regionwise.prepare.checks import check_values
from regionwise.prepare.counts import counts_per_million
from regionwise.prepare.ion_images import median_filter
from regionwise.spatial.neighbours import neighbour_graph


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
        "auto", "none", or the m/z of an ion that marks the tissue.
    matrix_ratio, min_pixel_fraction
        A channel is dropped if its mean off the tissue is over 0.5 times its mean on it, or if under 20% of the
        tissue's pixels have it.
    smooth
        Keep the 3 x 3 median of each ion image in `layers["smoothed"]`, for the papers' clustering methods.

    The limits that were used are kept in `uns["regionwise"]["qc"]`.
    """
    return preprocess_with_table(adata, **settings)[0]


def preprocess_with_table(adata: AnnData, *, smooth: bool = True, **settings: Any) -> tuple[AnnData, pd.DataFrame]:
    """As `preprocess`, with a row for every input location that says why it was dropped, if it was."""
    values = sparse.csr_matrix(adata.X, dtype=np.float32)
    check_values(values, "the AnnData", are_counts=is_counts(adata))
    if "spatial" not in adata.obsm:
        raise InputError("the AnnData has no coordinates in obsm['spatial']")
    table = pd.DataFrame(np.asarray(adata.obsm["spatial"], dtype=np.float64)[:, :2], columns=["x", "y"])
    table.insert(0, "spot", adata.obs_names)
    table["total"] = totals(values, axis=1)
    table["n_features"] = values.getnnz(axis=1)
    table["reason"] = np.where(adata.obs.get("in_tissue", np.ones(adata.n_obs, bool)), "", filters.OFF_TISSUE)
    filters.drop(table, table["total"] == 0, "empty")
    if is_counts(adata):
        features, limits = filters.filter_counts(values, adata.var.get("symbol", adata.var_names), table, **settings)
    else:
        features, limits = filters.filter_spectra(values, adata.var_names, table, **settings)

    kept = filters.passing(table)
    prepared = AnnData(
        subset(values, kept, features),
        obs=adata.obs[kept].assign(total_counts=table["total"].to_numpy()[kept]),
        var=adata.var[features].copy(),
        obsm={"spatial": table.loc[kept, ["x", "y"]].to_numpy()},
        uns=deepcopy(dict(adata.uns)),
    )
    prepared.layers["cpm"] = counts_per_million(prepared.X)
    if smooth and not is_counts(adata):
        prepared.layers["smoothed"] = median_filter(prepared.layers["cpm"], neighbour_graph(prepared.obsm["spatial"]))
    record(prepared, "qc", limits | {"input_spots": adata.n_obs, "input_features": adata.n_vars})
    return prepared, table
