"""A sample's values, coordinates and neighbours, as the stages take them from an AnnData."""

import zlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import Array, Sparse
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata, record, recorded
from regionwise.core.modality import Modality
from regionwise.genes import Genes
from regionwise.modalities import BY_KEY, SPECTRA
from regionwise.prepare.channels import nearest_channel
from regionwise.prepare.size_factors import size_factors
from regionwise.spatial.neighbours import neighbour_graph

_PROBES = 200  # locations


def modality_of(adata: AnnData) -> Modality:
    """`read` and `preprocess` record it. Data from elsewhere are taken for counts."""
    return BY_KEY[metadata(adata).get("modality", "st")]


def require_preprocessed(adata: AnnData) -> None:
    if Key.cpm not in adata.layers:
        raise InputError("the data have no layer 'cpm'; call regionwise.preprocess first")


def modelled_values(adata: AnnData) -> Sparse:
    """What the statistics work on: raw counts, whose depth they model, or normalised intensities."""
    layer = modality_of(adata).modelled_layer
    return sparse.csr_matrix(adata.layers[layer]) if layer else raw_values(adata)


def raw_values(adata: AnnData) -> Sparse:
    """`X`, unless it has been transformed in place since it was preprocessed, as scanpy's functions do."""
    rows = slice(None, None, 1 + adata.n_obs // _PROBES)
    probes = (sparse.csr_matrix(values[rows]) for values in (adata.X, adata.layers.get(Key.cpm, adata.X)))
    if not modality_of(adata).is_raw(*probes):
        raise InputError(
            "X has been normalised or log-transformed since regionwise.preprocess, and the statistics need the raw "
            "values; put them back in X, and give scanpy a copy or a layer"
        )
    return sparse.csr_matrix(adata.X)


def is_background(adata: AnnData) -> Array:
    """The pixels that `preprocess` flagged as likely to be bare matrix."""
    if modality_of(adata) is SPECTRA and Key.background in adata.obs:
        return adata.obs[Key.background].to_numpy(bool)
    return np.zeros(adata.n_obs, bool)


def depth_of(adata: AnnData) -> Array:
    """Each location's size factor, in the unit of `modelled_values`. The background has no say in it, and gets 0."""
    values, tissue, depth = modelled_values(adata), ~is_background(adata), np.zeros(adata.n_obs)
    if tissue.any():
        values = values if tissue.all() else values[tissue]
        depth[tissue] = size_factors(values, apart(adata)[tissue], least_dispersion=modality_of(adata).least_dispersion)
    return depth


def unit_of(adata: AnnData) -> str:
    """What the locations are called, in the plural."""
    return metadata(adata).get("unit", modality_of(adata).locations)


def scale_of(adata: AnnData) -> float | None:
    """Micrometres per unit of the coordinates, where that is known."""
    return metadata(adata).get("microns_per_unit")


def is_y_up(adata: AnnData) -> bool:
    """Whether the instrument's maker draws y upwards, as for CosMx."""
    return bool(metadata(adata).get("y_up"))


def samples_of(adata: AnnData) -> Array | None:
    """In a joint run, each location's sample, from 0."""
    return pd.factorize(adata.obs[Key.sample])[0] if metadata(adata).get("is_joint") else None


def apart(adata: AnnData) -> Array:
    """The coordinates, with the samples of a joint run moved side by side."""
    xy, samples = np.asarray(adata.obsm[Key.spatial], dtype=np.float64), samples_of(adata)
    return xy if samples is None else xy + np.outer(samples, [2 * np.ptp(xy[:, 0]), 0])


def graph_of(adata: AnnData) -> Sparse:
    """The neighbour graph in `obsp`. It is built again if the spots have been moved or subset since."""
    xy = np.ascontiguousarray(adata.obsm[Key.spatial], np.float64)
    checksum = zlib.crc32(xy.tobytes())
    if Key.graph not in adata.obsp or recorded(adata, "neighbours").get("checksum") != checksum:
        if (samples := samples_of(adata)) is None:
            adata.obsp[Key.graph] = neighbour_graph(xy)
        else:
            graphs = [neighbour_graph(xy[samples == sample]) for sample in range(samples.max() + 1)]
            places = np.argsort(np.argsort(samples, kind="stable"))
            adata.obsp[Key.graph] = sparse.block_diag(graphs, format="csr")[places][:, places]
        record(adata, neighbours={"checksum": checksum})
    return adata.obsp[Key.graph]


def look_up(adata: AnnData, wanted: Sequence[str]) -> list[str | None]:
    """The features that these stand for: a gene by any of its names, in any letter case, or the nearest m/z."""
    places = adata.var_names.get_indexer(wanted)
    if (places < 0).any():
        places = np.where(places < 0, Genes(adata.var).find(wanted), places)
    found = [adata.var_names[place] if place >= 0 else None for place in places]
    for i, name in enumerate(wanted if modality_of(adata) is SPECTRA else ()):
        with suppress(ValueError):  # not a number, or no such ion
            found[i] = found[i] or adata.var_names[nearest_channel(adata.var_names, float(name))]
    return found
