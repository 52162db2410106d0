"""What a job adds to a sample, in a file of its own, so that no job writes the sample's values again."""

from collections.abc import Iterable, Sequence
from os import PathLike

import anndata
import h5py
import pandas as pd
from anndata import AnnData

from regionwise.core.metadata import metadata, record
from regionwise.core.names import set_aside

_SIDES = ("layers", "obsm", "varm", "uns")


def write_sidecar(
    adata: AnnData,
    path: str | PathLike[str],
    stages: Iterable[str],
    arrays: tuple[str, ...] = (),
    columns: Sequence[str] = (),
) -> None:
    """What these stages recorded, the arrays whose names start with `arrays`, and these columns of `obs`."""
    # Millions of spots' names take longer to read than all the rest, so tables go without them.
    sidecar = {
        side: {
            name: part.reset_index(drop=True) if side == "obsm" and isinstance(part, pd.DataFrame) else part
            for name, part in getattr(adata, side).items()
            if name and name.startswith(arrays)  # X is the layer None
        }
        for side in _SIDES
    }
    sidecar["obs"] = {name: adata.obs[name].values for name in columns if name in adata.obs}
    sidecar["stages"] = {stage: entry for stage, entry in metadata(adata).items() if stage in stages}
    with h5py.File(path, "w") as file:
        anndata.io.write_elem(file, "sidecar", sidecar | {"columns": list(columns)})


def read_sidecar(adata: AnnData, path: str | PathLike[str]) -> None:
    with h5py.File(path) as file:
        sidecar = anndata.io.read_elem(file["sidecar"])
    record(adata, **sidecar["stages"])
    if columns := list(sidecar["columns"]):
        own = {name: sidecar["obs"][name] for name in columns if name in sidecar["obs"]}
        adata.obs = set_aside(adata.obs, columns).assign(**own)
    for side in _SIDES:
        for name, part in sidecar[side].items():
            is_table = side == "obsm" and isinstance(part, pd.DataFrame)
            getattr(adata, side)[name] = part.set_axis(adata.obs_names) if is_table else part
