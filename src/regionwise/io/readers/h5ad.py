"""AnnData files, wherever they keep their counts."""

import warnings
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Array, Matrix, Sparse, blocks
from regionwise.errors import InputError, examples
from regionwise.io import positions
from regionwise.io.features import ID_COLUMNS, SYMBOL_COLUMNS, TYPE_COLUMNS
from regionwise.io.notes import describe_locations, note
from regionwise.io.readers import Request
from regionwise.io.stored import read_part, tissue_slides
from regionwise.io.text import column_key
from regionwise.limits import check_input_size

_COUNT_LAYERS = ("counts", "count", "raw_counts", "raw", "umi", "umis")
_COORDINATES = ("spatial", "X_spatial")
_OUR_ARRAYS = ("denoised_", "region_alternatives", "region_levels", "dropped_features")


def read(path: Path, request: Request) -> AnnData:
    try:
        _check_size(path)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*names are not unique")
            stored = anndata.read_h5ad(path)
    except (OSError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged or is not an AnnData file: {error}") from None
    return from_anndata(stored, path, request)


def from_anndata(stored: AnnData, path: Path, request: Request) -> AnnData:
    """The matrix with its spots' columns and arrays, coordinates and images."""
    values, var = measured_values(stored, path, find_counts=request.are_counts)
    adata = AnnData(values)
    adata.obs, var = _with_plain_text(stored.obs), _with_plain_text(var)
    columns = {column_key(name): var[name].astype(object).where(var[name].notna(), var.index) for name in var}
    for name, choices in (("symbol", SYMBOL_COLUMNS), ("gene_id", ID_COLUMNS), ("feature_type", TYPE_COLUMNS)):
        if found := [key for key in choices if key in columns]:
            adata.var[name] = columns[found[0]].astype(str).to_numpy()
    if "symbol" not in adata.var:
        adata.var["symbol"] = var.index.astype(str)
    elif "gene_id" not in adata.var:
        adata.var["gene_id"] = var.index.astype(str)
    for name, part in own_arrays(stored).items():
        adata.obsm[name] = _with_plain_text(part) if isinstance(part, pd.DataFrame) else part
    if (placed := stored_coordinates(stored, path)) is not None:
        adata.obsm["spatial"] = placed
    if slides := tissue_slides(stored.uns):
        adata.uns["spatial"] = {name: {key: s[key] for key in ("images", "scalefactors")} for name, s in slides.items()}
    ours = stored.uns.get("regionwise", {})
    describe_locations(adata, ours.get("unit"), ours.get("microns_per_unit"))
    if request.are_counts and (place := _find_counts(stored, path)[0]) != "X":
        note(adata, f"X holds no raw counts, so they were taken from {place}.")
    return adata


def feature_names(path: Path) -> list[str]:
    try:
        return list(read_part(path, "var").index.astype(str))
    except (OSError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is damaged or is not an AnnData file: {error}") from None


def measured_values(adata: AnnData, source: object, *, find_counts: bool) -> tuple[Sparse, pd.DataFrame]:
    """The counts, wherever they are kept, with their features' table. Or with no search, what `X` holds."""
    _, values, var = _find_counts(adata, source) if find_counts else ("X", adata.X, adata.var)
    if values is None:
        raise InputError(f"{source} holds no matrix")
    if "_index" in var:  # SeuratDisk leaves the names in a column
        var = var.set_index("_index").rename(index=str).rename_axis(None)
    return sparse.csr_matrix(values, dtype=np.float32), var


def _find_counts(adata: AnnData, source: object) -> tuple[str, Matrix | None, pd.DataFrame]:
    if adata.X is None or not _is_counts(adata.X):
        layers = [name for name, layer in adata.layers.items() if _is_counts(layer)]
        layers = [name for name in layers if column_key(name) in _COUNT_LAYERS][:1] or layers
        if len(layers) > 1:
            raise InputError(f"the layers {examples(layers)} of {source} all hold counts; name one 'counts'")
        if layers:
            return f"the layer {layers[0]!r}", adata.layers[layers[0]], adata.var
        if adata.raw is not None and _is_counts(adata.raw.X):
            return ".raw", adata.raw.X, adata.raw.var
    return "X", adata.X, adata.var


def own_arrays(adata: AnnData) -> dict[str, Any]:
    """`obsm`, without the coordinates and without results of ours."""
    return {name: part for name, part in adata.obsm.items() if name != "spatial" and not name.startswith(_OUR_ARRAYS)}


def stored_coordinates(adata: AnnData, source: object) -> Array | None:
    """x, y and any z. The columns of a table are taken by name."""
    key = next((key for key in _COORDINATES if key in adata.obsm), None)
    if key is None:
        return None
    table = pd.DataFrame(adata.obsm[key]).rename(columns=lambda name: column_key(str(name)))
    if axes := positions.coordinate_columns(list(table)):
        table = table[[*axes, *table.filter(["z"])]]
    table = table.apply(pd.to_numeric, errors="coerce").dropna(axis=1, how="all")
    if table.shape[1] not in (2, 3):
        raise InputError(f"obsm[{key!r}] of {source} has {table.shape[1]} columns of numbers; name two of them x and y")
    return table.to_numpy(np.float64)


def _with_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """pandas 3 saves nullable strings, which anndata does not write back."""
    table = table.set_axis(table.index.astype(object).rename(None))
    for name, column in table.items():
        if isinstance(column.dtype, pd.StringDtype):
            column = column.astype("category")
        if isinstance(column.dtype, pd.CategoricalDtype) and isinstance(column.cat.categories.dtype, pd.StringDtype):
            table[name] = column.cat.rename_categories(column.cat.categories.astype(object))
    return table


def _check_size(path: Path) -> None:
    with h5py.File(path) as file:
        matrix = file.get("X")
        if isinstance(matrix, h5py.Dataset):
            check_input_size(*matrix.shape)
        elif matrix is not None:
            locations, features = matrix.attrs["shape"]
            check_input_size(locations, features, len(matrix["data"]))


def _is_counts(matrix: Matrix) -> bool:
    """Whole numbers, and not only the 0 and 1 of a mask."""
    values = np.ravel(matrix.data if sparse.issparse(matrix) else matrix)
    parts = (np.asarray(values[block]) for block in blocks(len(values), 1))
    return values.max(initial=0) > 1 and all(np.all((part >= 0) & (part == np.round(part))) for part in parts)
