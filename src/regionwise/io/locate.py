"""Ways to recognise a format and to find its files. Standard library only, so that Snakemake can track them."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from regionwise.errors import InputError

ANALYZE_SUFFIXES = (".hdr", ".img", ".t2m")
_PREFERRED_HD_BIN = "square_008um"  # the size that 10x Genomics advises starting from


@dataclass(frozen=True)
class SpaceRangerFiles:
    matrix: list[Path]  # one HDF5 file, or the matrix, its barcodes and its features
    positions: Path | None
    scale_factors: Path | None
    images: dict[str, Path]
    outlines: Path | None  # of segmented cells


def find_space_ranger(folder: Path) -> SpaceRangerFiles:
    """Look in the folder, its `outs`, or its HD bins. A filtered matrix is preferred to a raw one."""
    for inner in ("outs", "binned_outputs"):
        if (folder / inner).is_dir():
            folder = folder / inner
    if bins := sorted(folder.glob("square_*um")):
        folder = folder / _PREFERRED_HD_BIN if (folder / _PREFERRED_HD_BIN).is_dir() else bins[-1]
    matrix, outlines = _space_ranger_matrix(folder, "bc"), None
    if not matrix:
        cells = first(folder, "segmented_outputs") or folder
        if matrix := _space_ranger_matrix(cells, "cell"):
            folder, outlines = cells, required(cells, "cell_segmentations.geojson")
        elif cells != folder or first(cells, "*cell_segmentations.geojson"):
            raise InputError(f"{cells} has no filtered_feature_cell_matrix.h5")
        else:
            raise InputError(
                f"{folder} is not a Space Ranger folder: it has no filtered or raw feature_bc_matrix. "
                "Nor is it one of Xenium, MERSCOPE, CosMx or SpatialData"
            )
    spatial = folder / "spatial"
    # Some versions keep one image for all sizes of bin.
    shared = folder.absolute().parents[1] / "spatial" if folder.absolute().parent.name == "binned_outputs" else spatial
    images = {
        name: first(spatial, f"tissue_{name}_image.png") or first(shared, f"tissue_{name}_image.png")
        for name in ("hires", "lowres")
    }
    return SpaceRangerFiles(
        matrix,
        first(spatial, "tissue_positions.parquet", "tissue_positions.csv*", "tissue_positions_list.*"),
        first(spatial, "scalefactors_json.json"),
        {name: path for name, path in images.items() if path},
        outlines,
    )


def _space_ranger_matrix(folder: Path, rows: str) -> list[Path]:
    return matrix_files(folder, f"filtered_feature_{rows}_matrix") or matrix_files(folder, f"raw_feature_{rows}_matrix")


def matrix_files(folder: Path, name: str) -> list[Path]:
    """A 10x matrix's HDF5 file, or else the three files of its folder; none if it has neither."""
    h5, inner = _only(folder, f"{name}.h5"), folder / name
    if h5 or not inner.is_dir():
        return [h5] if h5 else []
    return [required(inner, part, f"{part}.gz") for part in ("matrix.mtx", "barcodes.tsv", "features.tsv")]


def first(folder: Path, *patterns: str) -> Path | None:
    return next((path for pattern in patterns for path in _matches(folder, pattern)), None)


def required(folder: Path, *names: str) -> Path:
    """The first of these files that is there, under any prefix, as archives and instruments add one."""
    if found := next(filter(None, (_only(folder, name) for name in names)), None):
        return found
    raise InputError(f"{folder} has no {names[0]}")


def _only(folder: Path, name: str) -> Path | None:
    found = _matches(folder, name) or _matches(folder, f"*{name}")
    if len(found) > 1:
        raise InputError(f"{folder} holds {len(found)} files that end in {name}; give each sample its own folder")
    return found[0] if found else None


def _matches(folder: Path, pattern: str) -> list[Path]:
    """In any letter case, and without the hidden twins that macOS leaves in archives."""
    names = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    paths = (folder / name for name in names if fnmatch(name.lower(), pattern.lower()) and not name.startswith("."))
    return [path for path in paths if path.exists()]


def space_ranger_files(folder: Path) -> list[Path]:
    files = find_space_ranger(folder)
    return [
        *files.matrix,
        *filter(None, (files.positions, files.scale_factors, files.outlines)),
        *files.images.values(),
    ]


def with_suffix(*suffixes: str) -> Callable[[Path], bool]:
    return lambda path: path.suffix.lower() in suffixes and not path.is_dir()


def companion(path: Path, suffix: str) -> Path:
    """The file of the same name with another suffix, in any letter case."""
    for other in sorted(path.parent.iterdir()):
        if other.stem == path.stem and other.suffix.lower() == suffix:
            return other
    raise InputError(f"{path.with_suffix(suffix)} is missing; it belongs beside {path.name}")


def companions(*suffixes: str) -> Callable[[Path], list[Path]]:
    return lambda path: [companion(path, suffix) for suffix in suffixes]
