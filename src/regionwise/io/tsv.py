"""The tables that the workflow writes and reads back."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import pandas as pd
from pandas.api.types import infer_dtype

# Read as text whatever they look like, so that a sample `010` or a gene `NA` keeps its name.
_TEXT_COLUMNS = (
    "sample",
    "spot",
    "region",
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
    flags = {
        name: table[name].map({True: "true", False: "false"}) for name in table if infer_dtype(table[name]) == "boolean"
    }
    # Coordinates keep every digit; six are plenty for a statistic.
    exact = {name: table[name].map("{:.12g}".format, na_action="ignore") for name in ("x", "y") if name in table}
    table.assign(**flags, **exact).to_csv(path, sep="\t", index=False, float_format="%.6g", lineterminator="\n")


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
