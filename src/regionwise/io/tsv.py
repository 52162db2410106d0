"""The tables that the workflow writes and reads back."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from regionwise.parallel import each

_BLOCK_ROWS, _AT_ONCE = 100_000, 16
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
    """Each distinct value is written out once."""
    codes, values = pd.factorize(column)
    if values.dtype.kind == "f":
        form = "%.12g" if column.name in ("x", "y") else "%.6g"  # six digits are plenty for a statistic
        texts = pa.array([form % value for value in values.tolist()], pa.string())
    else:
        words = map(str, values.tolist())
        texts = pa.array(list(map(str.lower, words) if infer_dtype(values) == "boolean" else words), pa.string())
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
        texts = pc.if_else(pc.match_substring_regex(texts, f'["\r\n{separator}]'), quoted, texts)
    return texts.take(pa.array(codes, mask=codes < 0)).fill_null("")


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
