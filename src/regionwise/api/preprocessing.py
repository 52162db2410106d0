"""Quality control and normalisation, by modality."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Sparse, subset, totals
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata, record, recorded
from regionwise.core.names import set_aside
from regionwise.io import sections
from regionwise.io.features import is_gene
from regionwise.io.readers.h5ad import measured_values, own_arrays, stored_coordinates
from regionwise.modalities import COUNTS
from regionwise.prepare import filters
from regionwise.prepare.checks import check_values
from regionwise.stored import dropped
from regionwise.stored.sample import graph_of, modality_of


def preprocess(adata: AnnData, **settings: Any) -> AnnData:
    """Drop the locations and features that fail quality control, and normalise the rest.

    Parameters
    ----------
    adata
        From `read`, or any AnnData of raw counts with `obsm["spatial"]`. It is left unchanged.
    settings
        Those of the modality, which follow.
    min_counts, max_mito_fraction
        For counts: limits for a spot. By default only empty spots and clear outliers for this sample are dropped.
    min_spots
        For counts: the fewest spots in which a gene must be seen. It is 10, or fewer on a small slide.
    mask
        For spectra: "auto" drops a background that is beyond doubt, and flags a likely one. Or "none", "density", or
        the m/z of an ion that marks the tissue.
    matrix_ratio
        For spectra: a channel is dropped if its mean off the tissue is over 0.5 times its mean on it.
    min_pixel_fraction
        For spectra: rarer channels are dropped. "auto" keeps those in 20% of the pixels, and rarer ones whose pixels
        lie together.
    normalisation
        For spectra: "tic", "rms", "none", or the m/z of a reference ion.
    smooth
        For spectra: keep the 3 x 3 median of each ion image, for the papers' clustering methods.

    Returns
    -------
    A new AnnData with raw values in `X`, and `layers["cpm"]`, `obs["total_counts"]` and the neighbour graph in
    `obsp["spatial_connectivities"]`. Spectra may also have `layers["smoothed"]` and `obs["background"]`. The limits
    that were used are in `uns["regionwise"]["qc"]`. The values of the features that were dropped stay in
    `uns["dropped_values"]`, since a joint run may need a gene that is rare in this sample alone.

    Examples
    --------
    >>> strict = rw.preprocess(rw.read("slide"), min_counts=500)
    """
    return preprocess_with_table(adata, **settings)[0]


def preprocess_with_table(adata: AnnData, **settings: Any) -> tuple[AnnData, pd.DataFrame]:
    """As `preprocess`, with a row for every input location that says why it was dropped, if it was."""
    modality = modality_of(adata)
    values, var = measured_values(adata, "the AnnData", modality)
    if not (genes := is_gene(var)).all():
        values, var = values[:, genes], var[genes]
    check_values(values, "the AnnData", modality)
    table = _locations(adata, values)
    features, normalise, limits = modality.prepare(values, var, table, **settings)

    kept = filters.passing(table)
    prepared = AnnData(subset(values, kept, features), obs=adata.obs[kept], var=var[features].copy())
    prepared.uns = deepcopy(dict(adata.uns))
    prepared.obsm = {name: part[kept] for name, part in own_arrays(adata).items()}
    prepared.obsm[Key.spatial] = table.loc[kept, ["x", "y"]].to_numpy()
    if not recorded(prepared, "qc"):
        prepared.obs = set_aside(prepared.obs, [Key.total, Key.background])
    prepared.obs[Key.total] = table["total"].to_numpy()[kept]
    if "background" in table:
        prepared.obs[Key.background] = table["background"].to_numpy()[kept]
    dropped.store(prepared, subset(values, kept, ~features), var[~features])
    prepared.layers.update(normalise(prepared.X, graph_of(prepared)))
    if "control_counts" in table and (n_controls := recorded(adata, "read").get("controls")):
        limits |= filters.control_rates(prepared.X, table["control_counts"].to_numpy()[kept], n_controls)
    record(prepared, modality=modality.key, qc=limits | {"input_spots": adata.n_obs, "input_features": len(var)})
    return prepared, table


def _locations(adata: AnnData, values: Sparse) -> pd.DataFrame:
    if (placed := stored_coordinates(adata, "the AnnData")) is None:
        raise InputError("the AnnData has no coordinates in obsm['spatial']")
    if "source" not in metadata(adata):  # `read` has looked already
        sections.choose(adata, placed, None, "the AnnData")
    table = pd.DataFrame(placed[:, :2], columns=["x", "y"])
    table.insert(0, "spot", adata.obs_names)
    table["total"] = totals(values, axis=1)
    table["n_features"] = values.getnnz(axis=1)
    table["reason"] = np.array([filters.OFF_TISSUE, ""], object)[np.asarray(adata.obs.get("in_tissue", True), bool) * 1]
    if modality_of(adata) is COUNTS and "control_counts" in adata.obs:
        table["control_counts"] = adata.obs["control_counts"].to_numpy()
    spared = modality_of(adata) is COUNTS and filters.empty_by_chance(table)
    filters.drop(table, (table["total"] == 0) & np.logical_not(spared), "empty")
    return table
