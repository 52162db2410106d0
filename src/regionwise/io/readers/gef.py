"""Stereo-seq's GEF files, which are HDF5: nanoballs under `geneExp`, or cells under `cellBin`."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import Array, blocks
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.limits import check_input_size
from regionwise.io.formats import refuse_protein
from regionwise.io.layouts import stereo_seq_file
from regionwise.io.locate import unpacked
from regionwise.io.notes import describe_locations, note
from regionwise.io.readers import Request
from regionwise.io.stereo_seq import Bins, asked_bin_size, chip_pitch


def read(path: Path, request: Request) -> AnnData:
    path, bin_size = stereo_seq_file(path), asked_bin_size(**request.options)
    try:
        with unpacked(path) as plain, h5py.File(plain) as file:
            return _read(file, path, bin_size)
    except InputError:
        raise
    except (OSError, LookupError, ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged or is not a GEF file: {error}") from None


def _read(file: h5py.File, path: Path, bin_size: int | None) -> AnnData:
    refuse_protein([_attribute(file, "omics")], path)
    if are_cells := "cellBin" in file and not (bin_size and "geneExp" in file):
        group = file["cellBin"]
        adata, nanometres = _cells(group), _attribute(file, "resolution")
        if bin_size:
            note(adata, f"The file holds cells and no nanoballs, so no bins of {bin_size} were made.")
    else:
        own_size = min(int(name.removeprefix("bin")) for name in file["geneExp"])
        group = file[f"geneExp/bin{own_size}"]
        adata = _bins(group, Bins(bin_size, own_size))
        nanometres = _attribute(group["expression"], "resolution") or _attribute(file, "resolution")
    # Before version 4 a gene has one name, in `gene` or `geneName`.
    genes = group["gene"][:]
    names = [_texts(genes[key]) for key in ("geneID", "gene", "geneName") if key in genes.dtype.names]
    adata.var["gene_id"], adata.var["symbol"] = names[0], np.where(names[-1] == "", names[0], names[-1])
    pitch = float(nanometres) / 1000 if nanometres else chip_pitch(adata, _attribute(file, "sn") or "", path)
    describe_locations(adata, "cells" if are_cells else "bins", pitch)
    return adata


def _bins(group: h5py.Group, bins: Bins) -> AnnData:
    """The rows of `expression` are sorted by gene, and `gene` says how many each has."""
    rows, ends = group["expression"], np.cumsum(group["gene"]["count"], dtype=np.int64)
    if not len(rows) or ends[-1] != len(rows):
        raise ValueError(f"it has {len(rows):,} rows of counts, and its genes list {ends[-1]:,}")
    for block in blocks(len(rows), 2):
        part, genes = rows[block], np.searchsorted(ends, np.arange(block.start, block.stop), side="right")
        bins.add(part["x"].astype(np.int64), part["y"].astype(np.int64), genes, part["count"])
    return bins.finish(np.arange(len(ends)))


def _cells(group: h5py.Group) -> AnnData:
    """`cellExp` is a sparse matrix by rows, whose starts are the cells' `offset`."""
    shape = len(group["cell"]), len(group["gene"])
    check_input_size(*shape, len(group["cellExp"]))
    cells, rows = group["cell"][:], group["cellExp"][:]
    starts = np.append(cells["offset"].astype(np.int64), len(rows))
    matrix = sparse.csr_matrix((rows["count"].astype(np.float32), rows["geneID"].astype(np.int32), starts), shape=shape)
    matrix.check_format()
    adata = AnnData(matrix, obsm={Key.spatial: np.column_stack([cells["x"], cells["y"]]).astype(np.float64)})
    if "id" in cells.dtype.names:
        adata.obs_names = cells["id"].astype(str)
    if "area" in cells.dtype.names:
        adata.obs["area"] = cells["area"]
    return adata


def _attribute(element: h5py.HLObject, name: str) -> Any:
    """SAW stores each as an array of one value."""
    value = next(iter(np.ravel(element.attrs.get(name, [])).tolist()), None)
    return value.decode() if isinstance(value, bytes) else value


def _texts(names: Array) -> Array:
    return np.array([name.decode() for name in names], dtype=object)
