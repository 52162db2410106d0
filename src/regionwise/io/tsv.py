"""The tables that the workflow writes and reads back."""

from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from regionwise.core.parallel import each
from regionwise.io.text import MISSING

_BLOCK_ROWS, _AT_ONCE = 100_000, 16
# Read as text whatever they look like, so that a sample `010` or a gene `NA` keeps its name.
_TEXT_COLUMNS = (
    "sample",
    "spot",
    "region",
    "subregion",
    "parent",
    "neighbour",
    "cell_type",
    "technical",
    "putative_name",
    "formula",
    "adduct",
    "other_adducts",
    "isomers",
    "identity",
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


def write_tsv(table: pd.DataFrame, path: str | PathLike[str], separator: str = "\t") -> None:
    """pandas' `to_csv` goes cell by cell, and takes minutes over a whole Visium HD slide."""

    def lines(columns: Iterable[pd.Series]) -> pa.Buffer:
        cells = [_texts(column, separator) for column in columns]
        rows = pc.binary_join_element_wise(pc.binary_join_element_wise(*cells, separator), "", "\n")
        return rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()]

    with Path(path).open("wb") as file:
        file.write(lines(pd.Series([name]) for name in table) if table.shape[1] else b"\n")
        starts = range(0, len(table), _BLOCK_ROWS)
        for first in range(0, len(starts), _AT_ONCE):
            parts = [table[start : start + _BLOCK_ROWS] for start in starts[first : first + _AT_ONCE]]
            file.writelines(each(lambda part: lines(column for _, column in part.items()), parts))


def _texts(column: pd.Series, separator: str) -> pa.Array:
    if column.name in ("x", "y") and column.dtype == np.float64:  # to 12 digits
        with np.errstate(divide="ignore"):
            scale = 10.0 ** np.clip(11 - np.floor(np.log10(np.abs(column.to_numpy()))), 0, 22)
        return pa.array(np.round(column * scale) / scale).cast(pa.string()).fill_null("")
    if infer_dtype(column, skipna=False) == "string":
        return _quoted(pa.array(column.to_numpy(object), pa.string(), from_pandas=True).fill_null(""), separator)
    codes, values = pd.factorize(column)
    if values.dtype.kind == "f":
        words = [f"{value:.6g}" for value in values.tolist()]  # plenty for a statistic
    else:
        words = [str(value).lower() if isinstance(value, bool | np.bool_) else str(value) for value in values.tolist()]
    return _quoted(pa.array(words, pa.string()), separator).take(pa.array(codes, mask=codes < 0)).fill_null("")


def _quoted(texts: pa.Array, separator: str) -> pa.Array:
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    # Bare, a name such as NA would be read back as a missing value.
    as_missing = "|".join(sorted(MISSING - {""}))
    return pc.if_else(pc.match_substring_regex(texts, f'["\r\n{separator}]|^(?i:{as_missing})$'), quoted, texts)


def read_tsv(path: str | PathLike[str], columns: Collection[str] | None = None) -> pd.DataFrame:
    """With `columns`, only those of them that it has."""
    missing = {"keep_default_na": False, "na_values": [""]}
    wanted = columns and columns.__contains__
    table = pd.read_csv(path, sep="\t", usecols=wanted, dtype=dict.fromkeys(_TEXT_COLUMNS, str), **missing)
    return table.fillna({name: "" for name in _TEXT_COLUMNS if name in table})


def read_tsvs(paths: Iterable[str | PathLike[str]]) -> pd.DataFrame:
    return pd.concat(map(read_tsv, paths), ignore_index=True)


def read_by_sample(paths: Iterable[str | PathLike[str]]) -> pd.DataFrame:
    """Tables from `<sample>/<file>`, stacked, with a `sample` column."""
    return pd.concat([read_tsv(path).assign(sample=Path(path).parent.name) for path in paths], ignore_index=True)


def write_tables(tables: Mapping[str, pd.DataFrame], paths: Mapping[str, str]) -> None:
    for name, table in tables.items():
        write_tsv(table, paths[name])
