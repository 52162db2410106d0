"""AnnData files, wherever they keep their counts."""

import warnings
from pathlib import Path

import anndata
import h5py
import numpy as np
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Matrix, blocks
from regionwise.errors import InputError, examples
from regionwise.io.stored import tissue_slides
from regionwise.io.text import column_key
from regionwise.limits import check_input_size

_COUNT_LAYERS = ("counts", "count", "raw_counts", "raw", "umi", "umis")
_ID_COLUMNS = ("gene_id", "gene_ids", "ensembl_id")
_SYMBOL_COLUMNS = ("symbol", "gene_symbol", "gene_symbols", "gene_name", "feature_name")


def read_h5ad(path: Path, *, find_counts: bool) -> AnnData:
    """The matrix with its spots' columns, coordinates and image. Results of earlier analyses are left behind."""
    try:
        _check_size(path)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*names are not unique")
            stored = anndata.read_h5ad(path)
    except (OSError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged or is not an AnnData file: {error}") from None
    values, var = stored.X, stored.var
    if find_counts and not (values is not None and _is_counts(values)):
        layers = [name for name, layer in stored.layers.items() if _is_counts(layer)]
        layers = [name for name in layers if column_key(name) in _COUNT_LAYERS][:1] or layers
        if len(layers) > 1:
            raise InputError(f"the layers {examples(layers)} of {path} all hold counts; name one 'counts'")
        if layers:
            values = stored.layers[layers[0]]
        elif stored.raw is not None and _is_counts(stored.raw.X):
            values, var = stored.raw.X, stored.raw.var
    if values is None:
        raise InputError(f"{path} holds no matrix")

    adata = AnnData(sparse.csr_matrix(values, dtype=np.float32))
    adata.obs = stored.obs.rename_axis(None)
    columns = {column_key(name): var[name].astype(object).where(var[name].notna(), var.index) for name in var}
    for name, choices in (("symbol", _SYMBOL_COLUMNS), ("gene_id", _ID_COLUMNS)):
        if found := [key for key in choices if key in columns]:
            adata.var[name] = columns[found[0]].astype(str).to_numpy()
    if "symbol" not in adata.var:
        adata.var["symbol"] = var.index.astype(str)
    elif "gene_id" not in adata.var:
        adata.var["gene_id"] = var.index.astype(str)
    if key := next((key for key in ("spatial", "X_spatial") if key in stored.obsm), None):
        adata.obsm["spatial"] = np.asarray(stored.obsm[key], dtype=np.float64)[:, :2]
    slides = tissue_slides(stored.uns)
    if len(slides) > 1:
        raise InputError(f"{path} holds {len(slides)} slides; save each to its own file")
    if slides:
        adata.uns["spatial"] = {"slide": {key: slides[0][key] for key in ("images", "scalefactors")}}
    return adata


def _check_size(path: Path) -> None:
    with h5py.File(path) as file:
        matrix = file.get("X")
        if isinstance(matrix, h5py.Dataset):
            check_input_size(*matrix.shape)
        elif matrix is not None:
            locations, features = matrix.attrs["shape"]
            check_input_size(locations, features, len(matrix["data"]))


def _is_counts(matrix: Matrix) -> bool:
    values = matrix.data if sparse.issparse(matrix) else np.ravel(matrix)
    parts = (np.asarray(values[block]) for block in blocks(len(values), 1))
    return all(np.all((part >= 0) & (part == np.round(part))) for part in parts)
