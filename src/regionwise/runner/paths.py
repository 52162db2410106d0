"""Where a path from the settings points."""

import csv
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from regionwise.core.home import ROOT

CONFIG_NAME = "regionwise.yaml"  # a project's own settings, which `regionwise run` reads

_MADE_BY_WORKFLOW = {"download:": Path("results/downloads"), "simulated:": Path("results/simulated")}


def resolve(name: str, folders: Iterable[Path]) -> Path:
    """The first of the folders that holds `name`, else the first folder. `download:x` is the workflow's own copy."""
    for prefix, folder in _MADE_BY_WORKFLOW.items():
        if name.startswith(prefix):
            return folder / name.removeprefix(prefix)
    candidates = [(folder / Path(name).expanduser()).absolute() for folder in folders]
    return next((path for path in candidates if path.exists()), candidates[0])


def is_made_by_workflow(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _MADE_BY_WORKFLOW.values())


@cache
def read_registry() -> dict[str, dict[str, str]]:
    """The files that `download:` can name."""
    with (ROOT / "resources/downloads.tsv").open(encoding="utf-8", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
