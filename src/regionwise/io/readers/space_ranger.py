"""Space Ranger output folders: versions 1 to 3 and HD bins, as HDF5 or Matrix Market."""

import json
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from PIL import Image
from scipy import io, sparse

from regionwise.arrays import Sparse
from regionwise.errors import InputError
from regionwise.io.attach import attach_coordinates
from regionwise.io.locate import SpaceRangerFiles, find_space_ranger
from regionwise.io.notes import note
from regionwise.io.readers import Request
from regionwise.io.readers.h5ad import is_gene
from regionwise.io.text import numbered_lines
from regionwise.limits import check_input_size


def read(folder: Path, request: Request) -> AnnData:
    files = find_space_ranger(folder)
    adata = _read_files(files)
    if files.positions and not request.coordinates:
        attach_coordinates(adata, folder, files.positions)
    return adata


def read_matrix(path: Path, request: Request) -> AnnData:
    return _read_files(SpaceRangerFiles([path], None, None, {}))


def _read_files(files: SpaceRangerFiles) -> AnnData:
    """The gene expression counts, with the tissue image in `uns["spatial"]` as scanpy lays it out."""
    try:
        counts, barcodes, features = _read_h5(files.matrix[0]) if len(files.matrix) == 1 else _read_mtx(*files.matrix)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, EOFError) as error:
        raise InputError(f"{files.matrix[0]} is damaged or is not a 10x matrix: {error}") from None
    if counts.shape != (len(barcodes), len(features)):
        raise InputError(
            f"{files.matrix[0]} holds {counts.shape[0]} barcodes x {counts.shape[1]} features, "
            f"but {len(barcodes)} and {len(features)} are listed"
        )
    if not (wanted := is_gene(features) & (features.pop("kind") == "Gene Expression").to_numpy()).all():
        counts, features = counts[:, wanted], features[wanted]
    adata = AnnData(counts, var=features.set_axis(np.arange(len(features)).astype(str)))
    adata.obs_names = barcodes
    if files.scale_factors and files.images:
        adata.uns["spatial"] = {"slide": _read_images(files.scale_factors, files.images)}
    elif files.images:
        note(adata, "The tissue image was left out, since scalefactors_json.json is missing.")
    if not wanted.all():
        note(adata, f"{(~wanted).sum():,} features were left out as withdrawn probes, or as not being genes.")
    return adata


def _read_h5(path: Path) -> tuple[Sparse, list[str], pd.DataFrame]:
    with h5py.File(path) as file:
        matrix = file["matrix"]
        n_features, n_barcodes = map(int, matrix["shape"][:])
        check_input_size(n_barcodes, n_features, len(matrix["data"]))
        # Compressed columns of features x barcodes are compressed rows of barcodes x features.
        arrays = (
            matrix["data"].astype(np.float32)[:],
            matrix["indices"].astype(np.int32)[:],
            matrix["indptr"][:],
        )
        columns = {"gene_id": "id", "symbol": "name", "kind": "feature_type"}
        features = pd.DataFrame({k: matrix["features"][v].asstr("utf-8")[:] for k, v in columns.items()})
        barcodes = list(matrix["barcodes"].asstr("utf-8")[:])
    return sparse.csr_matrix(arrays, shape=(n_barcodes, n_features)), barcodes, features


def _read_mtx(matrix: Path, barcodes: Path, features: Path) -> tuple[Sparse, list[str], pd.DataFrame]:
    n_features, n_barcodes, stored, *_ = io.mminfo(matrix)
    check_input_size(n_barcodes, n_features, stored)
    rows = [line.split("\t") for _, line in numbered_lines(features)]
    genes = [(row[0], row[:2][-1], row[2] if len(row) > 2 else "Gene Expression") for row in rows]
    return (
        sparse.csr_matrix(io.mmread(matrix, spmatrix=False).T, dtype=np.float32),
        [line.strip() for _, line in numbered_lines(barcodes)],
        pd.DataFrame(genes, columns=["gene_id", "symbol", "kind"]),
    )


def _read_images(scale_factors: Path, images: dict[str, Path]) -> dict[str, Any]:
    try:
        factors = json.loads(scale_factors.read_text(encoding="utf-8-sig"))
        pictures = {name: np.asarray(Image.open(path).convert("RGB")) for name, path in images.items()}
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the tissue image or its scale in {scale_factors.parent}: {error}") from None
    return {"images": pictures, "scalefactors": factors}
