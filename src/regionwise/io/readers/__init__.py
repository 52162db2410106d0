"""Which reader reads what. It needs only what Snakemake brings, which tracks the files that a reader will open.

Each reader is `read(path, request) -> AnnData`, with `X`, `var["symbol"]` and, where the format has them,
`var["gene_id"]` and `obsm["spatial"]`. `regionwise.read` does what all formats share.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from regionwise.core.errors import InputError
from regionwise.core.methods import Method
from regionwise.core.modality import Modality
from regionwise.io import layouts
from regionwise.io.locate import ANALYZE_SUFFIXES, companions, with_suffix


@dataclass(frozen=True)
class Request:
    modality: Modality
    coordinates: Path | None = None  # the user's own table
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Reader(Method):
    recognises: Callable[[Path], bool]
    files: Callable[[Path], list[Path]] = lambda path: [path]
    modality: str | None = "st"  # None where the format holds either, and may hold several sections
    settings: tuple[str, ...] = ()  # the place in the configuration of the options that it takes


_HERE = "regionwise.io.readers"
# The first that recognises a path reads it.
READERS = {
    "imzml": Reader(
        f"{_HERE}.imzml:read",
        "imzML",
        recognises=with_suffix(".imzml"),
        files=companions(".imzml", ".ibd"),
        modality="msi",
        settings=("msi", "binning"),
    ),
    "analyze": Reader(
        f"{_HERE}.analyze:read",
        "Analyze 7.5",
        recognises=with_suffix(*ANALYZE_SUFFIXES),
        files=companions(*ANALYZE_SUFFIXES),
        modality="msi",
        settings=("msi", "binning"),
    ),
    "h5ad": Reader(f"{_HERE}.h5ad:read", "AnnData", recognises=with_suffix(".h5ad"), modality=None),
    "spatialdata": Reader(
        f"{_HERE}.spatialdata:read", "SpatialData", recognises=layouts.is_zarr, files=layouts.zarr_files, modality=None
    ),
    "xenium": Reader(
        f"{_HERE}.xenium:read",
        "Xenium",
        recognises=layouts.is_xenium,
        files=lambda path: layouts.xenium_files(path).listed(),
    ),
    "merscope": Reader(
        f"{_HERE}.merscope:read",
        "MERSCOPE",
        recognises=layouts.is_merscope,
        files=lambda path: layouts.merscope_files(path).listed(),
    ),
    "cosmx": Reader(
        f"{_HERE}.cosmx:read",
        "CosMx",
        recognises=layouts.is_cosmx,
        files=lambda path: layouts.cosmx_files(path).listed(),
    ),
    "gef": Reader(
        f"{_HERE}.gef:read",
        "Stereo-seq GEF",
        recognises=layouts.is_gef,
        files=lambda path: [layouts.stereo_seq_file(path)],
        settings=("stereo_seq",),
    ),
    "gem": Reader(
        f"{_HERE}.gem:read",
        "Stereo-seq GEM",
        recognises=layouts.is_gem,
        files=lambda path: [layouts.stereo_seq_file(path)],
        settings=("stereo_seq",),
    ),
    "space_ranger": Reader(
        f"{_HERE}.space_ranger:read",
        "Space Ranger",
        recognises=layouts.is_space_ranger,
        files=lambda path: layouts.space_ranger_files(path).listed(),
    ),
    "table": Reader(f"{_HERE}.table:read", "Table", recognises=lambda path: True, modality=None),
}


def reader_for(path: Path) -> Reader:
    return next(reader for reader in READERS.values() if reader.recognises(path))


def holds_spectra(path: Path) -> bool:
    return reader_for(path).modality == "msi"


def source_files(path: Path) -> list[Path]:
    """The files that reading `path` opens."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    return reader_for(path).files(path)
