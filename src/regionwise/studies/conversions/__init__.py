"""Data sets that were published in a form that regionwise does not read. Each is `convert(target, *sources)`."""

from dataclasses import dataclass
from pathlib import Path

from regionwise.core.methods import Method

_HERE = "regionwise.studies.conversions"
_LAYERS = "dlpfc/barcode_level_layer_map.tsv"


@dataclass(frozen=True, kw_only=True)
class Conversion(Method):
    sources: tuple[str, ...]  # files of resources/downloads.tsv


def _from(function: str, *sources: str) -> Conversion:
    return Conversion(f"{_HERE}.{function}", "", sources=sources)


def _cortex(section: str, *image: str) -> Conversion:
    own = (f"dlpfc/{section}/{name}" for name in ("tissue_positions_list.txt", *image))
    return _from("slides:cortex", f"dlpfc/dlpfc{section}.rda", _LAYERS, *own)


_IMAGE = ("tissue_lowres_image.png", "scalefactors_json.json")
CONVERSIONS = {
    "dlpfc/151510_500_genes.h5ad": _cortex("151510"),
    "dlpfc/151673_5000_genes.h5ad": _cortex("151673", *_IMAGE),
    "dlpfc/151675_5000_genes.h5ad": _cortex("151675", *_IMAGE),
    "olfactory_bulb/olfactory_bulb.h5ad": _from("slides:olfactory_bulb", "olfactory_bulb/mOB.rda"),
    "starmap/bz5.h5ad": _from("slides:prefrontal_cells", "starmap/starmap_mpfc.RData"),
    "starmap/visual_cortex.h5ad": _from(
        "slides:visual_cortex", "starmap/starmap_BY3_1k.h5ad", "starmap/Starmap_BY3_1k_meta_annotated_18oct22.csv"
    ),
    "msi_barley/peaks.csv.gz": _from("images:barley", "msi_barley/barley101GrineV2.h5"),
    "msi_bladder/79_ions.h5ad": _from("images:bladder", "msi_bladder/bladder_annotated.RDS"),
}


def to_make(mirror: str | None) -> list[str]:
    """Those that the mirror does not hold ready."""
    return [name for name in CONVERSIONS if not (mirror and Path(mirror, name).is_file())]
