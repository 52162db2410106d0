"""The files of each platform. It needs only what Snakemake brings, which tracks them.

A sample is named by its folder or by its counts. Without counts, any of a platform's files marks its folder, so that
what is missing can be named.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from regionwise.core.errors import InputError, examples
from regionwise.io.formats import refuse_protein
from regionwise.io.locate import ending
from regionwise.io.sample_files import SampleFiles, counts_in, holds_counts, is_named, named, sample_at, tag_of
from regionwise.io.text import column_key, numbered_lines, open_table

GEM_GENES, GEM_COUNTS = ("geneid", "gene_id", "genename", "gene"), ("midcount", "midcounts", "umicount", "umicounts")
_GEM_HEAD = 30  # lines
_ZARR_GROUPS = (".zgroup", "zarr.json")
_PREFERRED_HD_BIN = "square_008um"  # the size that 10x Genomics advises starting from
_XENIUM_CELLS = ("cells.parquet", "cells.csv")
_MERSCOPE_MARKS = ("cell_by_gene.csv", "cell_metadata.csv")
_POSITIONS = ("tissue_positions.parquet", "tissue_positions.csv", "tissue_positions.txt", "tissue_positions.tsv")


@dataclass(frozen=True)
class CellFiles:
    counts: list[Path]  # one file, or a matrix, its barcodes and its features
    cells: Path
    image_scale: Path | None = None  # tells how micrometres become pixels of the instrument's image

    def listed(self) -> list[Path]:
        return [*self.counts, self.cells, *filter(None, [self.image_scale])]


@dataclass(frozen=True)
class SpaceRangerFiles:
    matrix: list[Path]
    positions: Path | None
    scale_factors: Path | None
    images: dict[str, Path]
    outlines: Path | None  # of segmented cells

    def listed(self) -> list[Path]:
        return [*self.matrix, *filter(None, (self.positions, self.scale_factors, self.outlines)), *self.images.values()]


def parts_of(path: Path) -> list[Path]:
    """The samples of a folder that holds several, such as a MERSCOPE experiment. Any other input is its only part."""
    if regions := [folder for folder in sorted(path.glob("region_*")) if _is_marked(folder, *_MERSCOPE_MARKS)]:
        return regions
    found = [] if holds_counts(path) else counts_in(_inner(path))
    return found if len(found) > 1 else [path]


def _inner(path: Path) -> Path:
    """The folder that holds the counts, below the one that a pipeline wrote."""
    for name in ("outs", "feature_expression", "binned_outputs"):
        if (path / name).is_dir():
            path = path / name
    if bins := sorted(path.glob("square_*um")):
        return path / _PREFERRED_HD_BIN if (path / _PREFERRED_HD_BIN).is_dir() else bins[-1]
    if (path / "segmented_outputs").is_dir() and not counts_in(path):
        return path / "segmented_outputs"
    if ending(path) == ".xenium":
        own = [counts for counts in counts_in(path.parent) if tag_of(counts.name) == tag_of(path.name)]
        return own[0] if own else path.parent
    return path


def _sample(path: Path, counts: str) -> SampleFiles:
    if sample := sample_at(_inner(path)):
        return sample
    raise InputError(f"{_inner(path)} has no {counts}")


def _is_marked(path: Path, counts: str, cells: str) -> bool:
    """A table of counts with no table of cells beside it is a plain table."""
    if not path.is_dir():
        return is_named(path, counts) and bool(named(path.parent, cells))
    found = counts_in(path)
    return is_named(found[0], counts) if found else bool(named(path, cells))


def _matrix_files(sample: SampleFiles) -> list[Path]:
    """A 10x matrix's HDF5 file, or else the matrix, its barcodes and its features."""
    if ending(sample.counts) == ".h5":
        return [sample.counts]
    if sample.counts.is_dir():
        sample = SampleFiles(named(sample.counts, ".mtx")[0], frozenset())
    lists = [("barcodes.tsv",), ("features.tsv", "genes.tsv")]
    # The filtered and the raw matrix may lie side by side, each with its own lists.
    twins = [named(sample.folder, re.sub(r"(?i)matrix\.mtx.*", names[0], sample.counts.name)) for names in lists]
    own = [twin[0] if twin and ending(twin[0]) == ".tsv" else None for twin in twins]
    return [sample.counts, *(twin or sample.require(*names) for twin, names in zip(own, lists, strict=True))]


def _is_matrix(path: Path) -> bool:
    return ending(path) in (".h5", ".mtx") or (path.is_dir() and holds_counts(path))


def is_xenium(path: Path) -> bool:
    inner = _inner(path)
    found = [inner] if _is_matrix(inner) else counts_in(inner)
    if not found:
        return bool(named(inner, "experiment.xenium", "cells.parquet")) or (inner / "cells.csv.gz").is_file()
    name, sample = found[0].name.lower(), sample_at(found[0])
    if not sample or not _is_matrix(found[0]) or re.search("feature_(bc|cell)_matrix", name):
        return False
    if "cell_feature_matrix" in name and not path.is_file():
        return True
    return bool(sample.find(*_XENIUM_CELLS)) and not sample.find(*_POSITIONS, inside="spatial")


def xenium_files(path: Path) -> CellFiles:
    sample = _sample(path, "cell_feature_matrix.h5")
    return CellFiles(_matrix_files(sample), sample.require(*_XENIUM_CELLS), sample.find("experiment.xenium"))


def is_merscope(path: Path) -> bool:
    return any(_is_marked(part, *_MERSCOPE_MARKS) for part in (path, *path.glob("region_*")))


def merscope_files(path: Path) -> CellFiles:
    if len(regions := parts_of(path)) > 1 and regions[0].is_dir():
        raise InputError(f"{path} holds the regions {examples(part.name for part in regions)}; give each its own row")
    sample = _sample(regions[0] if len(regions) == 1 else path, "cell_by_gene.csv")
    scale = sample.find("micron_to_mosaic_pixel_transform.csv", "manifest.json", inside="images")
    return CellFiles([sample.counts], sample.require("cell_metadata.csv"), scale)


def is_cosmx(path: Path) -> bool:
    return _is_marked(path, "exprMat_file.csv", "metadata_file.csv")


def cosmx_files(path: Path) -> CellFiles:
    sample = _sample(path, "exprMat_file.csv")
    cells = open_table(sample.require("metadata_file.csv"), ("fov",))
    if "assay_type" in cells.keys:
        column = cells.keys.index("assay_type")
        refuse_protein([row[column] for row in cells.preview if column < len(row)], path)
    return CellFiles([sample.counts], cells.path)


def is_space_ranger(path: Path) -> bool:
    """Any folder that is no other platform's, so that its reader says what is missing."""
    return path.is_dir() or _is_matrix(path)


def space_ranger_files(path: Path) -> SpaceRangerFiles:
    if not (sample := sample_at(folder := _inner(path))):
        if folder.name == "segmented_outputs" or named(folder, "cell_segmentations.geojson"):
            raise InputError(f"{folder} has no filtered_feature_cell_matrix.h5")
        raise InputError(
            f"{folder} is not a Space Ranger folder: it has no filtered or raw feature_bc_matrix. "
            "Nor is it one of Xenium, MERSCOPE, CosMx, Stereo-seq or SpatialData"
        )
    above = sample.folder.absolute().parent
    images = {}
    for size in ("hires", "lowres"):
        name = f"tissue_{size}_image.png"
        # Some versions keep one image for all sizes of bin.
        shared = named(above.parent / "spatial", name) if above.name == "binned_outputs" else []
        if image := sample.find(name, inside="spatial") or next(iter(shared), None):
            images[size] = image
    outlines = None
    if "feature_cell_matrix" in sample.counts.name.lower():  # a matrix that is named alone may come with `coordinates`
        outlines = (sample.require if path.is_dir() else sample.find)("cell_segmentations.geojson")
    return SpaceRangerFiles(
        _matrix_files(sample),
        sample.find(*_POSITIONS, inside="spatial"),
        sample.find("scalefactors_json.json", "scalefactors.json", inside="spatial"),
        images,
        outlines,
    )


def stereo_seq_file(path: Path) -> Path:
    """The file itself or, of SAW's folder, the counts under the tissue."""
    return _sample(path, "tissue.gef").counts if path.is_dir() else path


def is_gef(path: Path) -> bool:
    return _ends_in(path, ".gef")


def is_gem(path: Path) -> bool:
    return _ends_in(path, ".gem") or (path.is_file() and _has_gem_header(path.absolute(), path.stat().st_mtime_ns))


def _ends_in(path: Path, suffix: str) -> bool:
    return any(ending(file) == suffix for file in (counts_in(_inner(path))[:1] if path.is_dir() else [path]))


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
    shapes = (table / "../..").glob("shapes/*/*") if table.parent.name in ("tables", "table") else ()
    return sorted(file for file in (*table.rglob("*"), *map(Path.resolve, shapes)) if file.is_file())
