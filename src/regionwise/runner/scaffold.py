"""A commented configuration and a sample sheet, to start a project from."""

import csv
import os
from pathlib import Path

from regionwise.api.reading import read
from regionwise.core.errors import InputError
from regionwise.core.home import ROOT
from regionwise.io.first_look import likely_modality, likely_name
from regionwise.io.layouts import parts_of
from regionwise.io.readers import reader_for, source_files
from regionwise.io.sections import SeveralSections
from regionwise.runner.paths import CONFIG_NAME
from regionwise.runner.sheet import SHEET_SCHEMA, UNSAFE_IN_NAMES

SHEET_NAME = "samples.tsv"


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
        modality = likely_modality(path)
        for section in _sections(path, modality) or [""]:
            name = stem = UNSAFE_IN_NAMES.sub("_", f"{likely_name(path)}_{section}" if section else likely_name(path))
            while name.casefold() in rows:
                name = f"{stem}_{len(rows) + 1}" if name == stem else f"{name}_"
            rows[name.casefold()] = {"sample": name, "path": location, "modality": modality, "section": section}

    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG_NAME).write_text(_commented_settings(), encoding="utf-8")
    with (folder / SHEET_NAME).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, SHEET_SCHEMA["properties"], delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())
    return f"Wrote {folder / CONFIG_NAME} and {folder / SHEET_NAME}. Check both, then in that folder: regionwise run"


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
