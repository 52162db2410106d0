"""Ways to recognise a format and to find its files. Standard library only, so that Snakemake can track them."""

from collections.abc import Callable
from dataclasses import dataclass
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


def find_space_ranger(folder: Path) -> SpaceRangerFiles:
    """Look in the folder, its `outs`, or its HD bins. A filtered matrix is preferred to a raw one."""
    for inner in ("outs", "binned_outputs"):
        if (folder / inner).is_dir():
            folder = folder / inner
    if bins := sorted(folder.glob("square_*um")):
        folder = folder / _PREFERRED_HD_BIN if (folder / _PREFERRED_HD_BIN).is_dir() else bins[-1]
    matrix = _matrix_files(folder, "filtered") or _matrix_files(folder, "raw")
    if not matrix:
        if _first(folder, "segmented_outputs", "*_feature_cell_matrix*"):
            raise InputError(f"{folder} holds Space Ranger's segmented cells, which are not read yet; name the bins")
        raise InputError(f"{folder} is not a Space Ranger folder: it has no filtered or raw feature_bc_matrix")
    spatial = folder / "spatial"
    # Some versions keep one image for all sizes of bin.
    shared = folder.absolute().parents[1] / "spatial" if folder.absolute().parent.name == "binned_outputs" else spatial
    images = {
        name: _first(spatial, f"tissue_{name}_image.png") or _first(shared, f"tissue_{name}_image.png")
        for name in ("hires", "lowres")
    }
    return SpaceRangerFiles(
        matrix,
        _first(spatial, "tissue_positions.parquet", "tissue_positions.csv*", "tissue_positions_list.*"),
        _first(spatial, "scalefactors_json.json"),
        {name: path for name, path in images.items() if path},
    )


def _matrix_files(folder: Path, kind: str) -> list[Path]:
    h5 = sorted(folder.glob(f"*{kind}_feature_bc_matrix.h5"))
    if len(h5) > 1:
        raise InputError(f"{folder} holds {len(h5)} {kind} matrices; give each sample its own folder")
    inner = folder / f"{kind}_feature_bc_matrix"
    if h5 or not inner.is_dir():
        return h5
    parts = {name: _first(inner, name, f"{name}.gz") for name in ("matrix.mtx", "barcodes.tsv", "features.tsv")}
    if missing := [name for name, path in parts.items() if path is None]:
        raise InputError(f"{inner} has no {missing[0]}")
    return [path for path in parts.values() if path]


def _first(folder: Path, *patterns: str) -> Path | None:
    return next((path for pattern in patterns for path in sorted(folder.glob(pattern)) if path.exists()), None)


def space_ranger_files(folder: Path) -> list[Path]:
    files = find_space_ranger(folder)
    return [*files.matrix, *filter(None, (files.positions, files.scale_factors)), *files.images.values()]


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
