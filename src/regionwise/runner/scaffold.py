"""A commented configuration and a sample sheet, to start a project from."""

import csv
import os
import re
from pathlib import Path

from regionwise.api.reading import read
from regionwise.errors import InputError
from regionwise.home import ROOT
from regionwise.io.layouts import parts_of
from regionwise.io.locate import ending
from regionwise.io.metadata_columns import MASS
from regionwise.io.readers import reader_for, source_files
from regionwise.io.readers.h5ad import feature_names
from regionwise.io.sample_files import holds_counts, tag_words
from regionwise.io.sections import SeveralSections
from regionwise.io.text import open_table
from regionwise.runner.paths import CONFIG_NAME
from regionwise.runner.sheet import UNSAFE_IN_NAMES

SHEET_NAME = "samples.tsv"
_COLUMNS = (
    "sample",
    "path",
    "modality",
    "coordinates",
    "labels",
    "gene_map",
    "n_regions",
    "condition",
    "section",
    "regions",
    "microns_per_unit",
)
_GENERIC = re.compile(
    r"outs|feature_expression|(binned|segmented)_outputs|experiment|tables?|square_\d+um|raw|counts|peaks|data",
    re.IGNORECASE,
)


def write_project(paths: list[Path], folder: Path) -> str:
    """Write both files, or neither. Returns what to do next."""
    if taken := [folder / name for name in (CONFIG_NAME, SHEET_NAME) if (folder / name).exists()]:
        raise InputError(f"{taken[0]} exists already; move it away, or use --directory")
    rows: dict[str, dict[str, str]] = {}
    for path in (part for given in paths for part in parts_of(given)):
        source_files(path)
        if path.is_dir() and folder.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{folder.resolve()} is inside the input {path}; start the project elsewhere")
        location = str(path) if path.is_absolute() else os.path.relpath(path.resolve(), folder.resolve())
        modality = _modality(path)
        for section in _sections(path, modality) or [""]:
            name = stem = UNSAFE_IN_NAMES.sub("_", f"{_name(path)}_{section}" if section else _name(path))
            while name.casefold() in rows:
                name = f"{stem}_{len(rows) + 1}" if name == stem else f"{name}_"
            rows[name.casefold()] = {"sample": name, "path": location, "modality": modality, "section": section}

    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG_NAME).write_text(_commented_settings(), encoding="utf-8")
    with (folder / SHEET_NAME).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _COLUMNS, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())
    return f"Wrote {folder / CONFIG_NAME} and {folder / SHEET_NAME}. Check both, then in that folder: regionwise run"


def _name(path: Path) -> str:
    """The file's name, or its folder's where that is as plain as `outs` or `raw.csv`."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
    own = path.name.removesuffix(".zarr") if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    if holds_counts(path) and ending(path) not in (".gem", ".gef"):  # those keep the chip and the kind, as `A1.cellbin`
        own = "_".join(tag_words(path.name))
    names = [own, *(p.name for p in path.parents)]
    return next((name for name in names if name and not _GENERIC.fullmatch(name)), "sample")


def _commented_settings() -> str:
    """A default that is written as a comment follows later versions."""
    defaults = (ROOT / "config/config.yaml").read_text(encoding="utf-8").partition("\n# Benchmarks")[0].splitlines()
    lines = [
        f"samples: {SHEET_NAME}",
        "",
        "# The other settings, at their defaults. To change one, remove the '# ' before it and before its headings.",
        "# config/README.md in regionwise's manual explains every one.",
        "",
        *(line and f"# {line}" for line in defaults if not line.startswith(("#", "samples:"))),
    ]
    return "\n".join(lines) + "\n"


def _modality(path: Path) -> str:
    """Features that are named by decimal numbers are m/z values."""
    if modality := reader_for(path).modality:
        return modality
    if path.is_dir():  # a SpatialData store
        return "st"
    names = feature_names(path) if ending(path) == ".h5ad" else open_table(path).header
    return "msi" if 2 * sum(bool(MASS.fullmatch(name)) for name in names) > len(names) else "st"


def _sections(path: Path, modality: str) -> list[str]:
    if reader_for(path).modality:
        return []
    try:
        read(path, modality=modality)
    except SeveralSections as error:
        return error.sections
    except InputError:  # the sheet may yet supply what is missing; if not, the run says so
        pass
    return []
