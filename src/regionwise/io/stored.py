"""The workflow's own AnnData files."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import anndata
import h5py
from anndata import AnnData

AnyPath = str | PathLike[str]
_SIDES = ("layers", "obsm", "varm", "uns")


def read_part(path: AnyPath, key: str) -> Any:
    """One element, such as `uns` or `obs`, without the matrices."""
    with h5py.File(path) as file:
        return anndata.io.read_elem(file[key])


def write_additions(adata: AnnData, path: AnyPath, stages: Iterable[str], arrays: tuple[str, ...] = ()) -> None:
    """What these stages recorded, and the arrays whose names start with `arrays`, without the sample's own values."""

    def own(parts: Mapping[str, Any]) -> dict[str, Any]:
        return {name: part for name, part in parts.items() if name.startswith(arrays)}

    additions = {side: own(getattr(adata, side)) for side in _SIDES}
    with h5py.File(path, "w") as file:
        records = {stage: adata.uns["regionwise"][stage] for stage in stages}
        anndata.io.write_elem(file, "additions", additions | {"records": records})


def read_additions(adata: AnnData, path: AnyPath) -> None:
    additions = read_part(path, "additions")
    adata.uns["regionwise"] |= additions["records"]
    for side in _SIDES:
        getattr(adata, side).update(additions[side])


def tissue_slides(uns: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The entries of `uns["spatial"]` that hold a real image and its scale."""
    return {
        name: slide
        for name, slide in dict(uns.get("spatial", {})).items()
        if isinstance(slide, dict) and slide.get("images") and "scalefactors" in slide
        if not slide.get("metadata", {}).get("blank")
    }
