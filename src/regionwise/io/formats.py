"""Formats that people bring and that are not read, each with the way forward."""

from collections.abc import Iterable
from pathlib import Path

from regionwise.core.errors import InputError
from regionwise.io.locate import ending

_FOREIGN = {
    (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"): "a spreadsheet workbook; save its sheet as CSV",
    (".rds", ".rdata", ".rda", ".qs", ".h5seurat"): "an R object; export it from R, as the manual shows for Seurat",
    (".loom", ".h5mu"): "a Loom or MuData file; convert it to .h5ad",
    (".cloupe",): "a Loupe Browser file; name the Space Ranger folder that it came from",
    (".mtx", ".gef"): "a matrix of counts, not a table",
    (".ibd",): "the binary half of an imzML image; name the .imzML file",
    (".mzml", ".mzxml", ".slx", ".sbd", ".raw", ".mis"): "a mass spectrometry file; export the image as imzML",
    (".zip", ".tar", ".tgz", ".7z", ".bz2", ".xz"): "an archive; unpack it first",
    (".parquet", ".feather"): "an Arrow table; save it as CSV",
    (".tif", ".tiff", ".png", ".jpg", ".jpeg", ".btf", ".svs"): "a picture, not a table",
}


def refuse_foreign(path: Path) -> None:
    suffix = ending(path)
    for suffixes, what in _FOREIGN.items():
        if suffix in suffixes:
            raise InputError(f"{path} is {what}")


def refuse_protein(assays: Iterable[object], source: object) -> None:
    """`assays` are what a file says that it measured, as CosMx's `assay_type` and Stereo-seq's `Omics` do."""
    if (stated := {str(assay).casefold() for assay in assays}) and stated <= {"protein", "proteomics"}:
        raise InputError(f"{source} holds protein imaging, which regionwise does not analyse; give a run of RNA")
