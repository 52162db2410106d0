"""The sample sheet. A bad row is set aside with its cause, so that the good ones still run."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from regionwise.core.errors import InputError, examples
from regionwise.io.readers import holds_spectra, source_files
from regionwise.io.text import MISSING, open_table
from regionwise.runner.paths import is_made_by_workflow, read_registry, resolve
from regionwise.runner.settings import SCHEMAS, read_yaml

UNSAFE_IN_NAMES = re.compile(r"""[/\\{}<>,'"`\x00-\x1f]|\$[(\[]|^\.+$""")
_FILE_NAME = re.compile(r"/|\.(csv|tsv|txt|gz|(geo)?json|xlsx)$", re.IGNORECASE)
_MAX_NAME_BYTES = 100
SHEET_SCHEMA = read_yaml(SCHEMAS / "samples.schema.yaml")
_COLUMNS = SHEET_SCHEMA["properties"]
_SOURCES = ("coordinates", "labels", "gene_map", "gene_sets", "regions", "examples")
_LIKE_NOTES = ("section", "regions", "pair")  # "sections" may well be a column of the user's own


@dataclass(frozen=True)
class Sample:
    name: str
    path: Path
    modality: str
    sources: Mapping[str, Path | str]  # of the columns that name a file, or a column of the input
    cells: Mapping[str, str]  # the whole row, with the user's own columns

    @property
    def source(self) -> str:
        name = "simulated" if self.path.is_relative_to("results/simulated") else self.path.name
        return f"{name}, section {section}" if (section := self.cells.get("section")) else name

    @property
    def files(self) -> list[Path]:
        """Every file that reading the sample opens."""
        return tracked_files(self.path) + self.files_in("coordinates", "labels", "gene_map")

    def files_in(self, *columns: str) -> list[Path]:
        return [
            file for path in map(self.sources.get, columns) if isinstance(path, Path) for file in tracked_files(path)
        ]

    def number(self, column: str) -> float:
        """0 for an empty cell."""
        return float(self.cells.get(column, "0").replace(",", "."))


@dataclass(frozen=True)
class Sheet:
    samples: dict[str, Sample]
    problems: list[str]


def tracked_files(path: Path) -> list[Path]:
    if is_made_by_workflow(path):
        if inside := [file for name in read_registry() if path in (file := Path("results/downloads", name)).parents]:
            return inside
        return [path, path.with_suffix(".ibd")] if path.suffix == ".imzML" else [path]
    if re.search(r"\{.*\}|<.*>", str(path)):
        raise InputError(f"{path} has braces or angle brackets, which Snakemake takes for a variable; rename it")
    if any(path.resolve().is_relative_to(Path("results", folder).resolve()) for folder in ("samples", "work")):
        raise InputError(f"{path} is where the workflow writes; copy it out of results/ first")
    return source_files(path)


def read_sheet(path: Path) -> Sheet:
    table = open_table(path, _COLUMNS)
    keys = table.keys
    if missing := [column for column in SHEET_SCHEMA["required"] if column not in keys]:
        raise InputError(f"{path} has no column {missing[0]!r} (its header reads {examples(table.header, 8)})")
    for key in filter(None, keys):
        if key in _COLUMNS and keys.count(key) > 1:
            raise InputError(f"{path} repeats the column {key!r}")
        # Columns of notes are welcome, but a misspelt one would be ignored in silence.
        absent = [name for name in _COLUMNS if name not in (*keys, *_LIKE_NOTES) and abs(len(name) - len(key)) < 2]
        if key not in _COLUMNS and (near := get_close_matches(key, absent, 1, 0.83)):
            raise InputError(f"{path} has an unknown column {key!r}; did you mean {near[0]!r}?")
    rows = {
        line: {key: cell for key, cell in zip(keys, cells, strict=True) if cell and key} for line, cells in table.rows()
    }
    if not rows:
        raise InputError(f"{path} lists no sample")

    spellings: dict[str, str] = {}
    for row in rows.values():
        if "condition" in row:  # "Treated" and "treated" are one group
            row["condition"] = spellings.setdefault(row["condition"].casefold(), row["condition"])

    uses = Counter(_folder_name(row.get("sample", "")) for row in rows.values())
    samples, problems = {}, []
    for line, row in rows.items():
        name = row.get("sample", "")
        try:
            if name and uses[_folder_name(name)] > 1:
                raise InputError(f"the name is repeated in {path}")
            samples[name] = _sample(row, path.parent)
        except InputError as error:
            problems.append(f"sample {name!r}: {error}" if name else f"{path}, line {line}: {error}")
    return Sheet(samples, list(dict.fromkeys(problems)))


def _folder_name(name: str) -> str:
    """Names that differ only in case or accents' encoding share a folder on macOS and Windows."""
    return unicodedata.normalize("NFC", name).casefold()


def _sample(row: dict[str, str], folder: Path) -> Sample:
    # R writes NA for an empty cell. A sample or a condition may really have that name.
    row = {
        key: cell
        for key, cell in row.items()
        if cell.casefold() not in MISSING or key in ("sample", "path", "condition")
    }
    if "modality" in row:
        row["modality"] = row["modality"].lower()
    if error := best_match(Draft202012Validator(SHEET_SCHEMA).iter_errors(row)):
        if not error.path:
            raise InputError(error.message.replace("is a required property", "is empty"))
        raise InputError(f"{error.path[0]} is {error.instance!r}, but must be {error.schema['description']}")
    name = row["sample"]
    if UNSAFE_IN_NAMES.search(name) or len(name.encode()) > _MAX_NAME_BYTES:
        raise InputError(
            f"a name becomes a folder and an argument of cluster jobs, so it needs at most {_MAX_NAME_BYTES} bytes, "
            "more than dots, and no slash, brace, angle bracket, comma, quote or $("
        )

    def source(column: str) -> Path | str:
        path = resolve(row[column], [folder])
        is_file = path.is_file() or is_made_by_workflow(path) or _FILE_NAME.search(row[column])
        return path if is_file or column not in ("labels", "regions", "examples") else row[column]

    path, sources = resolve(row["path"], [folder]), {column: source(column) for column in _SOURCES if column in row}
    sample = Sample(name, path, row.get("modality", "msi" if holds_spectra(path) else "st"), sources, row)
    tracked_files(path)  # these refuse what cannot be used
    sample.files_in(*_SOURCES)
    return sample
