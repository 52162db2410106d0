"""The files of the single-cell platforms. It needs only what Snakemake brings, which tracks them.

Any one of a platform's files marks its folder, so that a missing one can be named.
"""

import re
from functools import lru_cache
from itertools import islice
from pathlib import Path

from regionwise.errors import InputError, examples
from regionwise.io.locate import first, matrix_files, required
from regionwise.io.text import column_key, numbered_lines

GEM_GENES, GEM_COUNTS = ("geneid", "gene_id", "genename", "gene"), ("midcount", "midcounts", "umicount", "umicounts")
_GEM_HEAD = 30  # lines
_ZARR_GROUPS = (".zgroup", "zarr.json")


def is_xenium(path: Path) -> bool:
    marks = "*experiment.xenium", "*cell_feature_matrix", "*cell_feature_matrix.h5", "cells.parquet", "cells.csv.gz"
    return bool(first(_xenium_folder(path), *marks))


def xenium_files(path: Path) -> list[Path]:
    """The table of cells, and then the matrix."""
    folder = _xenium_folder(path)
    matrix = matrix_files(folder, "cell_feature_matrix") or [required(folder, "cell_feature_matrix.h5")]
    return [required(folder, "cells.parquet", "cells.csv.gz", "cells.csv"), *matrix]


def _xenium_folder(path: Path) -> Path:
    return path.parent if path.suffix.lower() == ".xenium" else path / "outs" if (path / "outs").is_dir() else path


def merscope_files(folder: Path) -> list[Path]:
    """The counts and the table of cells."""
    if len(regions := parts_of(folder)) > 1:
        raise InputError(f"{folder} holds the regions {examples(path.name for path in regions)}; give each its own row")
    folder = regions[0]
    return [required(folder, name, f"{name}.gz") for name in ("cell_by_gene.csv", "cell_metadata.csv")]


def parts_of(path: Path) -> list[Path]:
    """The regions of a MERSCOPE experiment, each of which is a sample. Any other input is its own only part."""
    return sorted({file.parent for file in path.glob("region_*/*cell_*.csv*")}) or [path]


def is_merscope(path: Path) -> bool:
    return any(first(part, "*cell_by_gene.csv*", "cell_metadata.csv*") for part in parts_of(path))


def is_cosmx(path: Path) -> bool:
    return bool(first(path, "*exprMat_file.csv*", "*metadata_file.csv*"))


def cosmx_files(folder: Path) -> list[Path]:
    """The counts and the table of cells."""
    return [required(folder, name, f"{name}.gz") for name in ("exprMat_file.csv", "metadata_file.csv")]


def is_gem(path: Path) -> bool:
    if path.name.lower().removesuffix(".gz").endswith(".gem"):
        return True
    return path.is_file() and _has_gem_header(path.absolute(), path.stat().st_mtime_ns)


@lru_cache
def _has_gem_header(path: Path, _changed: int) -> bool:
    try:
        heads = [line for _, line in islice(numbered_lines(path), _GEM_HEAD) if len(line) < 200]
    except InputError:  # the reader of tables will say why
        return False
    rows = (set(map(column_key, re.split(r"[\s,;|]", line))) for line in heads)
    return any({"x", "y"} <= keys and keys.intersection(GEM_GENES) and keys.intersection(GEM_COUNTS) for keys in rows)


def is_zarr(path: Path) -> bool:
    return path.suffix.lower() == ".zarr" or any((path / name).is_file() for name in _ZARR_GROUPS)


def zarr_table(path: Path) -> Path:
    """The table of a SpatialData store. The path may also be that of one table, or of a plain AnnData store."""
    if (path / "obs").is_dir():
        return path
    tables = [table.parent for group in ("tables", "table") for table in sorted(path.glob(f"{group}/*/obs"))]
    if len(tables) > 1:
        names = examples(f"{table.parent.name}/{table.name}" for table in tables)
        raise InputError(f"{path} holds {len(tables)} tables; add one of {names} to the path")
    if not tables:
        raise InputError(f"{path} has no table of counts in tables/")
    return tables[0]


def zarr_files(path: Path) -> list[Path]:
    table = zarr_table(path)
    shapes = (table / "../..").glob("shapes/*/shapes.parquet") if table.parent.name == "tables" else ()
    return sorted(file for file in (*table.rglob("*"), *map(Path.resolve, shapes)) if file.is_file())
