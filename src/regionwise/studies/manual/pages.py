"""Put tables into the pages of a checkout."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from regionwise.core.errors import InputError
from regionwise.studies.manual import TABLES
from regionwise.studies.manual.headline import headline
from regionwise.studies.manual.markdown import block, parse_table, with_block


def update(root: Path, tables: Mapping[str, str]) -> None:
    """The README's table then follows the manual's, whichever run made them."""
    if not (root / "docs").is_dir():
        raise InputError("the target manual edits the pages of a clone; the tables are in results/manual/")
    for name, text in tables.items():
        _replace(root / "docs" / TABLES[name].page, name, text)
    _replace(root / "README.md", "headline", headline(lambda name: published(root, name)))


def published(root: Path, name: str) -> pd.DataFrame:
    return parse_table(block((root / "docs" / TABLES[name].page).read_text(encoding="utf-8"), name))


def _replace(path: Path, name: str, text: str) -> None:
    path.write_text(with_block(path.read_text(encoding="utf-8"), name, text), encoding="utf-8")
