"""The workflow's own AnnData files."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import anndata
import h5py
import pandas as pd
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
        return {name: part for name, part in parts.items() if name and name.startswith(arrays)}  # X is the layer None

    additions = {side: own(getattr(adata, side)) for side in _SIDES}
    # Millions of spots' names take longer to read than all the rest.
    tables = {name: part for name, part in additions["obsm"].items() if isinstance(part, pd.DataFrame)}
    additions["obsm"] |= {name: table.reset_index(drop=True) for name, table in tables.items()}
    with h5py.File(path, "w") as file:
        records = {stage: adata.uns["regionwise"][stage] for stage in stages}
        anndata.io.write_elem(file, "additions", additions | {"records": records})


def read_additions(adata: AnnData, path: AnyPath) -> None:
    additions = read_part(path, "additions")
    adata.uns["regionwise"] |= additions["records"]
    tables = {name: part for name, part in additions["obsm"].items() if isinstance(part, pd.DataFrame)}
    additions["obsm"] |= {name: table.set_axis(adata.obs_names) for name, table in tables.items()}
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
