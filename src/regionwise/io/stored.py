"""The workflow's own AnnData files."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import anndata
import h5py
from anndata import AnnData

AnyPath = str | PathLike[str]


def read_part(path: AnyPath, key: str) -> Any:
    """One element, such as `uns` or `obs`, without the matrices."""
    with h5py.File(path) as file:
        return anndata.io.read_elem(file[key])


def write_annotations(adata: AnnData, path: AnyPath) -> None:
    """What a stage added to the spots, without the matrices."""
    AnnData(obs=adata.obs, obsm=dict(adata.obsm), uns={"regionwise": adata.uns["regionwise"]}).write_h5ad(path)


def read_annotated(prepared: AnyPath, annotations: AnyPath) -> AnnData:
    adata, added = anndata.read_h5ad(prepared), anndata.read_h5ad(annotations)
    adata.obs, adata.obsm = added.obs, dict(added.obsm)
    adata.uns["regionwise"] = added.uns["regionwise"]
    return adata


def tissue_slides(uns: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The entries of `uns["spatial"]` that hold a real image and its scale."""
    return {
        name: slide
        for name, slide in dict(uns.get("spatial", {})).items()
        if isinstance(slide, dict) and slide.get("images") and "scalefactors" in slide
        if not slide.get("metadata", {}).get("blank")
    }
