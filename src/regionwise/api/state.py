"""What the stages leave in an AnnData for one another."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Array, Sparse, scale_rows, totals
from regionwise.errors import InputError, examples
from regionwise.names import ISOLATED, UNASSIGNED, region_order, set_aside
from regionwise.prepare.size_factors import size_factors
from regionwise.spatial.neighbours import neighbour_graph

GRAPH = "spatial_connectivities"  # as squidpy names it
_PROBES = 200  # locations


def record(adata: AnnData, stage: str, facts: dict[str, Any]) -> None:
    adata.uns.setdefault("regionwise", {})[stage] = facts


def is_counts(adata: AnnData) -> bool:
    """`read` and `preprocess` record the modality. Their default, for data from elsewhere, is counts."""
    return adata.uns.get("regionwise", {}).get("modality", "st") == "st"


def modelled_values(adata: AnnData) -> Sparse:
    """What the statistics work on: raw counts, whose depth they model, or normalised intensities."""
    return raw_values(adata) if is_counts(adata) else sparse.csr_matrix(adata.layers["cpm"])


def raw_values(adata: AnnData) -> Sparse:
    """`X`, unless it has been transformed in place since it was preprocessed, as scanpy's functions do."""
    rows = slice(None, None, 1 + adata.n_obs // _PROBES)
    probes = sparse.csr_matrix(adata.X[rows])
    if is_counts(adata):
        is_raw = np.all((probes.data >= 0) & (probes.data == np.round(probes.data)))
    else:
        scaled = sparse.csr_matrix(adata.layers["cpm"][rows])
        back = scale_rows(scaled, totals(probes, axis=1) / totals(scaled, axis=1).clip(1e-30))
        is_raw = abs(back - probes).sum() <= 1e-3 * abs(probes).sum()
    if not is_raw:
        raise InputError(
            "X has been normalised or log-transformed since regionwise.preprocess, and the statistics need the raw "
            "values; put them back in X, and give scanpy a copy or a layer"
        )
    return sparse.csr_matrix(adata.X)


def is_background(adata: AnnData) -> Array:
    """The pixels that `preprocess` flagged as likely to be bare matrix."""
    if is_counts(adata) or "background" not in adata.obs:
        return np.zeros(adata.n_obs, bool)
    return adata.obs["background"].to_numpy(bool)


def depth_of(adata: AnnData) -> Array:
    """Each location's size factor, in the unit of `modelled_values`. The background has no say in it, and gets 0."""
    values, tissue, depth = modelled_values(adata), ~is_background(adata), np.zeros(adata.n_obs)
    if tissue.any():
        values = values if tissue.all() else values[tissue]
        depth[tissue] = size_factors(values, apart(adata)[tissue], are_counts=is_counts(adata))
    return depth


def unit_of(adata: AnnData) -> str:
    """What the locations are called, in the plural."""
    return adata.uns.get("regionwise", {}).get("unit", "spots" if is_counts(adata) else "pixels")


def scale_of(adata: AnnData) -> float | None:
    """Micrometres per unit of the coordinates, where that is known."""
    return adata.uns.get("regionwise", {}).get("microns_per_unit")


def is_y_up(adata: AnnData) -> bool:
    """Whether the instrument's maker draws y upwards, as for CosMx."""
    return bool(adata.uns.get("regionwise", {}).get("y_up"))


def graph_of(adata: AnnData) -> Sparse:
    """The neighbour graph in `obsp`. It is built again if the spots have been moved or subset since."""
    xy = np.ascontiguousarray(apart(adata))
    checksum = zlib.crc32(xy.tobytes())
    if GRAPH not in adata.obsp or adata.uns.get("regionwise", {}).get("neighbours", {}).get("checksum") != checksum:
        adata.obsp[GRAPH] = neighbour_graph(xy)
        record(adata, "neighbours", {"checksum": checksum})
    return adata.obsp[GRAPH]


def require_preprocessed(adata: AnnData) -> None:
    if "cpm" not in adata.layers:
        raise InputError("the data have no layer 'cpm'; call regionwise.preprocess first")


def region_codes(adata: AnnData, column: str = "region") -> tuple[Array, list[str]]:
    """Each spot's region as 0, 1, ... (-1 where isolated or unassigned), and the regions' names."""
    if column not in adata.obs:
        advice = "call regionwise.detect_regions first" if column == "region" else f"they have {examples(adata.obs, 8)}"
        raise InputError(f"the data have no column {column!r}; {advice}")
    spots = pd.Categorical(adata.obs[column]).remove_unused_categories()
    names = [name for name in region_order(spots.categories.astype(str)) if name not in (ISOLATED, UNASSIGNED)]
    return codes_of(spots, names), names


def codes_of(labels: pd.Series | pd.Categorical, names: list[str]) -> Array:
    """Each label's place among the names, or -1."""
    known = pd.Categorical(labels)
    return np.append(pd.Index(names).get_indexer(known.categories.astype(str)), -1)[known.codes]


def apart(adata: AnnData) -> Array:
    """The coordinates, with the samples of a joint run moved side by side."""
    xy = np.asarray(adata.obsm["spatial"], dtype=np.float64)
    if not adata.uns.get("regionwise", {}).get("is_joint"):
        return xy
    return xy + np.outer(pd.factorize(adata.obs["sample"])[0], [2 * np.ptp(xy[:, 0]), 0])


def keep_own_columns(adata: AnnData, stage: str, names: Iterable[str]) -> None:
    """Before a stage first writes these columns of `obs`, rename the input's own: `region` becomes `input_region`."""
    if stage not in adata.uns.get("regionwise", {}):
        adata.obs = set_aside(adata.obs, names)
