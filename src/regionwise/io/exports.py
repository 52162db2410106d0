"""Files for the tools that people use next."""

from os import PathLike

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.io.positions import space_ranger_barcode
from regionwise.io.tsv import write_tsv
from regionwise.names import FILTERED
from regionwise.palette import colours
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


def prepare_for_plotting(adata: AnnData) -> None:
    """Add what scanpy's and squidpy's spatial plots assume: a "hires" image, a spot size, and the regions' colours."""
    xy = adata.obsm["spatial"]
    blank = {
        "images": {"lowres": np.full((_BLANK_SIDE, _BLANK_SIDE, 3), 255, np.uint8)},
        "scalefactors": {"tissue_lowres_scalef": _BLANK_SIDE / (1.05 * max(xy.max(), 1e-9))},
        "metadata": {"blank": True},
    }
    [slide] = adata.uns.setdefault("spatial", {"slide": blank}).values()
    images, factors = slide["images"], slide["scalefactors"]
    if "hires" not in images and "lowres" in images:
        images["hires"], factors["tissue_hires_scalef"] = images["lowres"], factors.get("tissue_lowres_scalef", 1.0)
    factors.setdefault("spot_diameter_fullres", 0.9 * find_lattice(xy).spacing)
    adata.uns["region_colors"] = list(colours(adata.obs["region"].cat.categories).values())
