"""The count matrices of 10x Genomics, as HDF5 or Matrix Market."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import io, sparse

from regionwise.core.arrays import Sparse
from regionwise.core.errors import InputError
from regionwise.core.limits import check_input_size
from regionwise.io.locate import unpacked
from regionwise.io.text import numbered_lines


def read_counts(files: list[Path]) -> AnnData:
    """From one HDF5 file, or from the matrix, its barcodes and its features."""
    try:
        counts, barcodes, features = _read_h5(files[0]) if len(files) == 1 else _read_mtx(*files)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, EOFError) as error:
        raise InputError(f"{files[0]} is damaged or is not a 10x matrix: {error}") from None
    if counts.shape != (len(barcodes), len(features)):
        raise InputError(
            f"{files[0]} holds {counts.shape[0]} barcodes x {counts.shape[1]} features, "
            f"but {len(barcodes)} and {len(features)} are listed"
        )
    if not (features["feature_type"] == "Gene Expression").any():
        raise InputError(f"{files[0]} holds no gene expression")
    var = features.set_axis(np.arange(len(features)).astype(str))
    return AnnData(counts, obs=pd.DataFrame(index=pd.Index(barcodes, dtype=object)), var=var)


def _read_h5(path: Path) -> tuple[Sparse, list[str], pd.DataFrame]:
    with unpacked(path) as plain, h5py.File(plain) as file:
        matrix = file["matrix"]
        n_features, n_barcodes = map(int, matrix["shape"][:])
        check_input_size(n_barcodes, n_features, len(matrix["data"]))
        # Compressed columns of features x barcodes are compressed rows of barcodes x features.
        arrays = (
            matrix["data"].astype(np.float32)[:],
            matrix["indices"].astype(np.int32)[:],
            matrix["indptr"][:],
        )
        columns = {"gene_id": "id", "symbol": "name", "feature_type": "feature_type"}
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
        pd.DataFrame(genes, columns=["gene_id", "symbol", "feature_type"]),
    )
