"""The files that the workflow can download."""

import csv
from functools import cache

from regionwise.home import ROOT


@cache
def read_registry() -> dict[str, dict[str, str]]:
    with (ROOT / "resources/downloads.tsv").open(encoding="utf-8", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
