"""The tables that the workflow writes and reads back."""

import csv
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import pandas as pd
from pandas.api.types import infer_dtype

_BLOCK_ROWS = 100_000
# Read as text whatever they look like, so that a sample `010` or a gene `NA` keeps its name.
_TEXT_COLUMNS = (
    "sample",
    "spot",
    "region",
    "subregion",
    "parent",
    "feature",
    "gene_id",
    "gene_1",
    "gene_2",
    "labels",
    "method",
    "symbol",
    "label",
    "library",
    "term",
    "genes",
    "reason",
    "condition",
    "reference",
    "name",
    "evidence",
    "data",
    "panel",
)


def write_tsv(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(table)
        for start in range(0, len(table), _BLOCK_ROWS):
            writer.writerows(
                zip(*(_texts(column) for _, column in table[start : start + _BLOCK_ROWS].items()), strict=True)
            )


def _texts(column: pd.Series) -> list[object]:
    """pandas' own formatting of numbers takes three times as long."""
    if column.dtype.kind == "f":
        form = "%.12g" if column.name in ("x", "y") else "%.6g"  # six digits are plenty for a statistic
        return [form % value if value == value else "" for value in column.tolist()]
    if infer_dtype(column) == "boolean":
        column = column.map({True: "true", False: "false"})
    return column.astype(object).where(column.notna(), "").tolist()


def read_tsv(path: str | PathLike[str]) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t", dtype=dict.fromkeys(_TEXT_COLUMNS, str), keep_default_na=False, na_values=[""])
    return table.fillna({name: "" for name in _TEXT_COLUMNS if name in table})


def read_tsvs(paths: Iterable[str | PathLike[str]]) -> pd.DataFrame:
    return pd.concat(map(read_tsv, paths), ignore_index=True)


def read_by_sample(paths: Iterable[str | PathLike[str]]) -> pd.DataFrame:
    """Tables from `<sample>/<file>`, stacked, with a `sample` column."""
    return pd.concat([read_tsv(path).assign(sample=Path(path).parent.name) for path in paths], ignore_index=True)


def write_tables(tables: Mapping[str, pd.DataFrame], paths: Mapping[str, str]) -> None:
    for name, table in tables.items():
        write_tsv(table, paths[name])
