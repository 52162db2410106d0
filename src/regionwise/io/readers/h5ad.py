"""AnnData files, wherever they keep their counts."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import Array, Sparse
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata
from regionwise.core.modality import Modality
from regionwise.io import positions
from regionwise.io.features import ID_COLUMNS, SYMBOL_COLUMNS, TYPE_COLUMNS
from regionwise.io.fields_of_view import on_the_slide
from regionwise.io.formats import refuse_protein
from regionwise.io.images import tissue_slides
from regionwise.io.locate import unpacked
from regionwise.io.matrices import as_counts, as_sparse, check_size, first_values
from regionwise.io.notes import describe_axes, describe_locations, note
from regionwise.io.readers import Request
from regionwise.io.text import column_key
from regionwise.prepare.checks import check_values

_COUNT_LAYERS = ("counts", "count", "raw_counts", "raw", "umi", "umis")
_COORDINATES = ("spatial", "X_spatial")
_OTHER_COORDINATES = ("spatial_fov", "X_spatial_fov", "global", "spatial_global", "global_spatial")
_OUR_ARRAYS = ("denoised_", "region_alternatives", "region_levels", "dropped_")
_FACTS = ("spatial", "regionwise", "spatialdata_attrs", "bin_type", "resolution")  # what is read of `uns`
_SAW_UNITS = {"bins": "bins", "cell_bins": "cells"}


@dataclass(frozen=True)
class _Matrices:
    """The places where counts may be, in memory or still in their file."""

    X: Any
    layers: Mapping[str, Any]
    raw: Any


def read(path: Path, request: Request) -> AnnData:
    try:
        with unpacked(path) as plain, h5py.File(plain) as file:
            if not isinstance(file.get("obs"), h5py.Dataset):
                return from_group(file, path, request)[0]
            with warnings.catch_warnings():  # anndata before 0.7 wrote tables that only its whole reader takes
                warnings.simplefilter("ignore")
                stored = anndata.read_h5ad(plain)
            values, var, place = _from_memory(stored, path, request.modality)
            return _sample(values, var, place, stored.obs, stored.obsm, stored.uns, path)
    except (OSError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged or is not an AnnData file: {error}") from None


def from_group(group: Any, path: Path, request: Request) -> tuple[AnnData, dict[str, Any]]:
    """The sample in an HDF5 or zarr group, and what was read of `uns`. Only one of its matrices is kept in memory."""

    def parts(name: str) -> dict[str, Any]:
        return {key: group[name][key] for key in group[name]} if name in group else {}

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", anndata.OldFormatWarning)
        if "X" in group:
            check_size(group["X"])
        obs = anndata.io.read_elem(group["obs"])
        refuse_protein(positions.keyed(obs).get("assay_type", pd.Series()).unique(), path)
        has_raw = "raw" in group and "raw/X" in group
        matrices = _Matrices(group.get("X"), parts("layers"), group["raw/X"] if has_raw else None)
        values, place = _measured(matrices, path, request.modality)
        name = "raw/var" if place == ".raw" else "var"
        var = anndata.io.read_elem(group[name]) if name in group else pd.DataFrame(index=range(values.shape[1]))
        obsm = {key: anndata.io.read_elem(a) for key, a in parts("obsm").items() if not key.startswith(_OUR_ARRAYS)}
        uns = {key: anndata.io.read_elem(part) for key, part in parts("uns").items() if key in _FACTS}
    return _sample(values, _named(var), place, obs, obsm, uns, path), uns


def _sample(
    values: Sparse,
    var: pd.DataFrame,
    place: str,
    obs: pd.DataFrame,
    obsm: Mapping[str, Any],
    uns: Mapping[str, Any],
    path: Path,
) -> AnnData:
    """The matrix with its spots' columns and arrays, coordinates and images."""
    if values.shape != (len(obs), len(var)):
        raise InputError(
            f"{path} is damaged: its matrix is {values.shape}, for {len(obs)} spots and {len(var)} features"
        )
    adata = AnnData(values)
    adata.obs, var = _with_plain_text(obs), _with_plain_text(var)
    columns = {column_key(name): _or_index(var[name]) for name in var}
    for name, choices in (("symbol", SYMBOL_COLUMNS), ("gene_id", ID_COLUMNS), ("feature_type", TYPE_COLUMNS)):
        if found := [key for key in choices if key in columns]:
            adata.var[name] = columns[found[0]]
    if "symbol" not in adata.var:
        adata.var["symbol"] = var.index
    elif "gene_id" not in adata.var:
        adata.var["gene_id"] = var.index
    for name, part in obsm.items():
        adata.obsm[name] = _with_plain_text(part).set_axis(adata.obs_names) if isinstance(part, pd.DataFrame) else part
    ours = uns.get(Key.metadata, {})
    if (placed := _coordinates(adata, path, is_settled="source" in ours)) is not None:
        adata.obsm[Key.spatial] = placed
    if slides := tissue_slides(uns):
        adata.uns[Key.spatial] = {
            name: {key: s[key] for key in ("images", "scalefactors")} for name, s in slides.items()
        }
    if (unit := _SAW_UNITS.get(str(uns.get("bin_type")))) and np.size(nanometres := uns.get("resolution") or []) == 1:
        describe_locations(adata, unit, float(np.ravel(nanometres)[0]) / 1000)
    describe_locations(adata, ours.get("unit"), ours.get("microns_per_unit"))
    describe_axes(adata, y_up=ours.get("y_up", False), to_image=ours.get("to_image"))
    if place != "X":
        note(adata, f"X holds no raw counts, so they were taken from {place}.")
    return adata


def feature_names(path: Path) -> list[str]:
    try:
        with unpacked(path) as plain, h5py.File(plain) as file:
            return list(anndata.io.read_elem(file["var"]).index.astype(str))
    except (OSError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is damaged or is not an AnnData file: {error}") from None


def measured_values(adata: AnnData, source: object, modality: Modality) -> tuple[Sparse, pd.DataFrame]:
    """The counts, wherever they are kept, with their features' table. Or with no search, what `X` holds."""
    return _from_memory(adata, source, modality)[:2]


def _from_memory(adata: AnnData, source: object, modality: Modality) -> tuple[Sparse, pd.DataFrame, str]:
    layers = {name: layer for name, layer in adata.layers.items() if name is not None}  # None is X, in newer anndata
    values, place = _measured(_Matrices(adata.X, layers, None if adata.raw is None else adata.raw.X), source, modality)
    return values, _named(adata.raw.var if place == ".raw" else adata.var), place


def _measured(matrices: _Matrices, source: object, modality: Modality) -> tuple[Sparse, str]:
    """The values, and where they were."""
    if modality.whole_numbers and (found := _find_counts(matrices, source)):
        return found
    if matrices.X is None:
        raise InputError(f"{source} holds no matrix")
    if not isinstance(matrices.X, np.ndarray) and not sparse.issparse(matrices.X):  # before all of a file is read
        check_values(sparse.csr_matrix(first_values(matrices.X).astype(np.float32)), source, modality)
    return as_sparse(matrices.X), "X"


def _find_counts(matrices: _Matrices, source: object) -> tuple[Sparse, str] | None:
    if matrices.X is not None and (values := as_counts(matrices.X)) is not None:
        return values, "X"
    named = [name for name in matrices.layers if column_key(name) in _COUNT_LAYERS]
    for name in named:
        if (values := as_counts(matrices.layers[name])) is not None:
            return values, f"the layer {name!r}"
    others = {name: as_counts(layer) for name, layer in matrices.layers.items() if name not in named}
    found = {name: values for name, values in others.items() if values is not None}
    if len(found) > 1:
        raise InputError(f"the layers {examples(found)} of {source} all hold counts; name one 'counts'")
    for name, values in found.items():
        return values, f"the layer {name!r}"
    if matrices.raw is not None and (values := as_counts(matrices.raw)) is not None:
        return values, ".raw"
    return None


def _named(var: pd.DataFrame) -> pd.DataFrame:
    """SeuratDisk leaves the names in a column."""
    return var.set_index("_index").rename(index=str).rename_axis(None) if "_index" in var else var


def _or_index(column: pd.Series) -> list[str]:
    return [str(name if pd.isna(cell) or cell == "" else cell) for name, cell in column.items()]


def own_arrays(adata: AnnData) -> dict[str, Any]:
    """`obsm`, without the coordinates and without results of ours."""
    return {name: part for name, part in adata.obsm.items() if name != Key.spatial and not name.startswith(_OUR_ARRAYS)}


def stored_coordinates(adata: AnnData, source: object) -> Array | None:
    """x, y and any z, on the slide. The columns of a table are taken by name."""
    return _coordinates(adata, source, is_settled="source" in metadata(adata))


def _coordinates(adata: AnnData, source: object, *, is_settled: bool) -> Array | None:
    keys = [key for key in _COORDINATES if key in adata.obsm][:1]
    keys += [key for key in _OTHER_COORDINATES if key in adata.obsm and np.shape(adata.obsm[key])[1:] in ((2,), (3,))]
    if not keys:
        return None
    placed, *others = (_positions(adata.obsm[key], f"obsm[{key!r}] of {source}") for key in keys)
    return placed if is_settled else on_the_slide(placed, others, positions.keyed(adata.obs), source)


def _positions(array: Any, what: str) -> Array:
    table = pd.DataFrame(array).rename(columns=lambda name: column_key(str(name)))
    if axes := positions.coordinate_columns(list(table)):
        table = table[[*axes, *table.filter(["z"])]]
    table = table.apply(pd.to_numeric, errors="coerce").dropna(axis=1, how="all")
    if table.shape[1] not in (2, 3):
        raise InputError(f"{what} has {table.shape[1]} columns of numbers; name two of them x and y")
    return table.to_numpy(np.float64, copy=True)


def _with_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """anndata before 0.13 reads pandas' nullable strings, but does not write them back."""
    table = table.set_axis(table.index.astype(str).astype(object).rename(None))
    for name, column in table.items():
        if isinstance(column.dtype, pd.StringDtype):
            column = column.astype("category")
        if isinstance(column.dtype, pd.CategoricalDtype) and isinstance(column.cat.categories.dtype, pd.StringDtype):
            table[name] = pd.Categorical.from_codes(
                column.cat.codes, column.cat.categories.astype(object), column.cat.ordered
            )
    return table
