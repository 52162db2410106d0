"""Tables that describe the spots of a matrix: coordinates and labels."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError, examples
from regionwise.io import positions
from regionwise.io.locate import ending, unpacked
from regionwise.io.numbers import NumberParser
from regionwise.io.text import MISSING, is_number, numbered, open_table

_SPACE_RANGER_COLUMNS = [
    "barcode",
    "in_tissue",
    "array_row",
    "array_col",
    "pxl_row_in_fullres",
    "pxl_col_in_fullres",
]
_LABEL_COLUMNS = ("label", "labels", "annotation", "region", "cluster", "layer", "ground_truth", "group")
_SPOT_COLUMNS = {*positions.ID_COLUMNS, *positions.TISSUE_COLUMNS, *_LABEL_COLUMNS, "x", "y"}
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def read_spot_table(path: Path, spots: Collection[str] = ()) -> pd.DataFrame:
    """Text cells under column keys, indexed by line number. A first line that names one of `spots` is no header."""
    if ending(path) == ".parquet":
        return read_parquet(path)
    table = open_table(path)
    has_header = not (positions.is_spot_id(table.header[0]) or table.header[0] in spots)
    table = open_table(path, _SPOT_COLUMNS) if has_header else table
    keys, rows = table.keys, {number: _blanked(table.cells(number, line), line) for number, line in table.lines()}
    if not has_header or positions.is_spot_id(table.header[0]):
        rows = {table.header_line: _blanked(table.header, ""), **rows}
        is_space_ranger = len(keys) == 6 and all(map(is_number, table.header[1:]))
        keys = _SPACE_RANGER_COLUMNS if is_space_ranger else [""] * len(keys)
    named = [key for key in keys if key]
    if len(set(named)) < len(named):
        raise InputError(f"{path} repeats the column {examples({k for k in named if named.count(k) > 1})}")
    frame = pd.DataFrame(list(rows.values()), index=list(rows), columns=numbered(keys), dtype=str)
    frame.attrs["separator"] = table.separator
    return frame


def column_keys(path: Path, *expected: str) -> set[str]:
    """Those of a text table, whose header is found by the `expected` ones. Anything else has none."""
    is_text = path.is_file() and not path.name.lower().removesuffix(".gz").endswith(("json", ".parquet"))
    return set(open_table(path, expected).keys) if is_text else set()


def renames_regions(path: Path) -> bool:
    """Whether this is a table with a row per region, not per spot."""
    keys = column_keys(path, "region", "name")
    return {"region", "name"} <= keys and not keys & {"spot", "barcode", "cell", "cell_id", "x"}


def read_parquet(path: Path) -> pd.DataFrame:
    with unpacked(path) as file:
        try:
            return pd.read_parquet(file)
        except (OSError, ValueError) as error:
            raise InputError(f"{path} is damaged or is not a Parquet file: {error}") from None


def _blanked(cells: list[str], line: str) -> list[str]:
    """R and spreadsheets write NA for a missing value. In quotes, it is text."""
    return cells[:1] + ["" if cell.casefold() in MISSING and f'"{cell}"' not in line else cell for cell in cells[1:]]


def numbers(table: pd.DataFrame, columns: tuple[str, ...], path: Path) -> Array:
    cells = table[list(columns)]
    if all(pd.api.types.is_numeric_dtype(dtype) for dtype in cells.dtypes):
        return cells.to_numpy(np.float64)
    parser = NumberParser(path, table.attrs.get("separator", ","))
    values = [parser.parse(row, line, columns) for line, *row in cells.itertuples()]
    parser.finish()
    return np.reshape(values, (len(cells), len(columns)))


def tissue_flags(table: pd.DataFrame) -> Array | None:
    """The table's `in_tissue` or `selected` column, if it has one."""
    column = next((key for key in positions.TISSUE_COLUMNS if key in table), None)
    if column is None and {"tissue", "imagerow"} <= set(table) and table["tissue"].astype(str).isin(_FLAGS).all():
        column = "tissue"  # Seurat's name for it
    if column is None:
        return None
    codes, values = pd.factorize(table[column], use_na_sentinel=False)
    cells = pd.Index(list(map(str, values))).str.casefold().str.replace(r"[.,]0+$", "", regex=True)
    if unknown := set(cells) - set(_FLAGS):
        raise InputError(f"the column {column!r} must hold 1 or 0, not {examples(sorted(unknown))}")
    return cells.map(_FLAGS).to_numpy(bool)[codes]


def match_rows(table: pd.DataFrame, ids: pd.Index, grid: Array | None, path: Path) -> tuple[Array, list[str]]:
    """Each spot's row in the table (-1 for none), and the columns that were the key.

    The key is the column that holds most of the spots' ids, or else the array positions in `grid`.
    """
    for name in table.columns.intersection(positions.ID_COLUMNS):
        if (listed := pd.Index(table[name])).is_unique and ((exact := listed.get_indexer(ids)) >= 0).all():
            return exact, [name]
    spots = [positions.bare_id(name) for name in ids]
    texts = [key for key in table if pd.api.types.is_string_dtype(table[key].dtype)]
    # Row numbers can pass for ids by chance, so a column that is named as the id wins.
    texts = [key for key in texts if key in positions.ID_COLUMNS] + texts[:2]
    candidates = [([key], spots, [positions.bare_id(cell) for cell in table[key]]) for key in dict.fromkeys(texts)]
    if grid is not None:
        for pair in (("x", "y"), positions.ARRAY_COLUMNS[::-1]):
            if set(pair) <= set(table):
                candidates.append((list(pair), _grid_ids(grid), _grid_ids(numbers(table, pair, path))))
    shared = [len(set(wanted) & set(given)) for _, wanted, given in candidates]
    if not any(shared):
        raise InputError(f"no row of {path} matches a spot id or position (the ids are {examples(ids)})")
    key, wanted, given = candidates[int(np.argmax(shared))]

    rows = pd.Series(np.arange(len(table)), index=given)[~table.duplicated().to_numpy()]
    rows = rows[rows.index.isin(wanted)]
    if rows.index.has_duplicates:
        raise InputError(f"{path} has differing rows for the spot {examples(rows.index[rows.index.duplicated()])}")
    return rows.reindex(wanted, fill_value=-1).to_numpy(), key


def _grid_ids(grid: Array) -> list[str]:
    return [f"{x:.0f}x{y:.0f}" for x, y in np.round(grid) + 0.0]


def label_column(table: pd.DataFrame, key: list[str], path: Path, preferred: str) -> str:
    geometry = [name for pair in positions.axis_pairs(list(table)) for name in pair]
    others = [c for c in table if c not in {*key, *geometry, *positions.TISSUE_COLUMNS, "column_1"}]
    candidates = [name for name in (preferred, *_LABEL_COLUMNS) if name in others][:1] or others
    if len(candidates) != 1:
        raise InputError(f"cannot tell which column of {path} holds the {preferred}s; name it {preferred!r}")
    return candidates[0]
