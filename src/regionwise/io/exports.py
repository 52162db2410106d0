"""Files for the tools that people use next."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata
from regionwise.core.names import FILTERED
from regionwise.core.palette import colours
from regionwise.io.positions import space_ranger_barcode
from regionwise.io.tsv import write_tsv
from regionwise.spatial.neighbours import find_lattice

_BLANK_SIDE = 200
_PROBES = 50_000


def write_loupe(regions: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Loupe Browser's category file. A barcode that it does not list stays unlabelled there."""
    kept = regions[regions["region"] != FILTERED]
    ids = kept["spot"]
    probes = ids[:: 1 + len(ids) // _PROBES]
    if not probes.equals(probes.map(space_ranger_barcode)) and (barcodes := ids.map(space_ranger_barcode)).is_unique:
        ids = barcodes
    write_tsv(pd.DataFrame({"Barcode": ids, "Region": kept["region"]}), path, ",")


def write_cell_groups(spots: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Xenium Explorer's file of cell groups. SpatialData numbers its rows, and keeps the cells' ids in a column."""
    ids = spots["cell_id"] if "cell_id" in spots and spots["cell_id"].is_unique else spots.index
    write_tsv(pd.DataFrame({"cell_id": ids, "group": spots["region"]}), path, ",")


def prepare_for_plotting(adata: AnnData) -> None:
    """Add what scanpy's and squidpy's spatial plots assume: a "hires" image, a spot size, and the regions' colours.

    Each sample of a joint run is a library of its own, under its name in `obs["sample"]`.
    """
    xy = adata.obsm[Key.spatial]
    if metadata(adata).get("is_joint"):
        samples = adata.obs.groupby("sample", observed=True).indices
        adata.uns[Key.spatial] = {str(name): _for_plotting(None, xy[rows]) for name, rows in samples.items()}
    else:
        [(name, slide)] = adata.uns.get(Key.spatial, {"slide": None}).items()
        adata.uns[Key.spatial] = {name: _for_plotting(slide, xy)}
    adata.uns["region_colors"] = list(colours(adata.obs["region"].cat.categories).values())


def _for_plotting(slide: dict[str, Any] | None, xy: Array) -> dict[str, Any]:
    slide = slide or {
        "images": {"lowres": np.full((_BLANK_SIDE, _BLANK_SIDE, 3), 255, np.uint8)},
        "scalefactors": {"tissue_lowres_scalef": _BLANK_SIDE / (1.05 * max(xy.max(), 1e-9))},
        "metadata": {"blank": True},
    }
    images, factors = slide["images"], slide["scalefactors"]
    if "hires" not in images and "lowres" in images:
        images["hires"], factors["tissue_hires_scalef"] = images["lowres"], factors.get("tissue_lowres_scalef", 1.0)
    factors.setdefault("spot_diameter_fullres", 0.9 * find_lattice(xy).spacing)
    return slide
