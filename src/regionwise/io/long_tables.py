"""Tables with a row per cell or per molecule, which may have many millions."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from pandas.api.types import is_string_dtype

from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.io import side_tables
from regionwise.io.locate import ending
from regionwise.io.notes import note
from regionwise.io.table_body import holds_text, read_body
from regionwise.io.text import TextTable, is_number, numbered, open_table, opened

_CHUNK_ROWS = 2_000_000
_OTHER_ID = "cell_name"


def chunks(
    table: TextTable, types: Mapping[str, Any], columns: Collection[str] | None = None
) -> Iterator[pd.DataFrame]:
    """Under the columns' keys, and indexed by about their line numbers."""
    keys = [key if key not in table.keys[:i] else "" for i, key in enumerate(table.keys)]
    options = {"names": numbered(keys), "usecols": columns or numbered(keys), "dtype": types, "index_col": False}
    missing = {"keep_default_na": False, "na_values": [""], "skipinitialspace": True}
    with opened(table.path) as file:
        for _ in range(table.header_line):
            file.readline()
        try:
            for chunk in pd.read_csv(
                file, sep=table.separator, chunksize=_CHUNK_ROWS, low_memory=False, **options, **missing
            ):
                yield chunk.set_axis(chunk.index + table.header_line + 1).dropna(how="all")
        except ValueError as error:
            raise InputError(f"{table.path} is damaged: {' '.join(str(error).split())}") from None


def read_cell_table(path: Path, ids: tuple[str, ...], axes: tuple[str, str]) -> pd.DataFrame:
    """Indexed by the `ids`, joined as text, and with the coordinates in `x` and `y`. An id "" is the first column."""
    if ending(path) == ".parquet":
        cells = side_tables.read_parquet(path)
    else:
        table = _with_one_id(open_table(path, axes), ids)
        ids = tuple(name or numbered(table.keys)[0] for name in ids)
        cells = pd.concat(list(chunks(table, dict.fromkeys(ids, str))))
        cells.attrs["separator"] = table.separator
    _require(path, (*ids, *axes), list(cells))
    texts = cells.columns[[is_string_dtype(dtype) for dtype in cells.dtypes]]
    cells[texts] = cells[texts].fillna("").map(lambda cell: cell.decode() if isinstance(cell, bytes) else str(cell))
    xy = side_tables.numbers(cells.astype(dict.fromkeys(axes, str)) if texts.isin(axes).any() else cells, axes, path)
    names = _joined([cells[name].astype(str).str.strip().tolist() for name in ids])
    cells = cells.drop(columns=[ids[0], *axes]).assign(x=xy[:, 0], y=xy[:, 1]).set_axis(names)
    if names.has_duplicates:
        raise InputError(f"{path} repeats the cell {examples(names[names.duplicated()])}")
    return cells


def read_cell_counts(path: Path, ids: tuple[str, ...], described_by: Collection[str]) -> AnnData:
    """A dense table of cells x features, named as in `read_cell_table`. `described_by` are no features."""
    table = _with_one_id(open_table(path, {*ids, *described_by} - {""}), ids)
    _require(path, tuple(filter(None, ids)), table.keys)
    places = [table.keys.index(name) if name else 0 for name in ids]
    described = (i for i, key in enumerate(table.keys) if key in {"", *described_by} or holds_text(table, i))
    text = sorted({*places, *described})
    values, cells, _ = read_body(table, text, [])
    names = _joined([[row[text.index(place)] for row in cells] for place in places])
    adata = AnnData(values, obs=pd.DataFrame(index=names))
    adata.var["symbol"] = np.delete(table.header, text)
    return adata


def place_cells(adata: AnnData, cells: pd.DataFrame, path: Path) -> None:
    """Give the matrix its cells' coordinates and other columns."""
    if (lost := ~adata.obs_names.isin(cells.index)).any():
        raise InputError(
            f"{lost.sum():,} of {adata.n_obs:,} cells are not in {path}: {examples(adata.obs_names[lost])}"
        )
    if len(cells) > adata.n_obs:
        note(adata, f"{len(cells) - adata.n_obs:,} cells of {path.name} have no row of counts.")
    cells = cells.loc[adata.obs_names]
    adata.obsm[Key.spatial], adata.obs = cells[["x", "y"]].to_numpy(np.float64), cells.drop(columns=["x", "y"])


def _with_one_id(table: TextTable, ids: tuple[str, ...]) -> TextTable:
    """AtoMx writes both `cell_ID`, a number, and `cell_id`, a name. The number is the id."""
    places = [i for i, key in enumerate(table.keys) if key and key == ids[0]]
    numbers = [i for i in places if all(is_number(row[i]) for row in table.preview if i < len(row))]
    others = set(places) - set((numbers or places)[:1])
    return replace(table, header=[_OTHER_ID if i in others else name for i, name in enumerate(table.header)])


def _joined(columns: list[list[str]]) -> pd.Index:
    """pandas writes whole numbers as 1.0 once a column has had a gap."""
    ids = ([cell.removesuffix(".0") for cell in column] for column in columns)
    return pd.Index(list(map("_".join, zip(*ids, strict=True))), dtype=object)


def _require(path: Path, wanted: tuple[str, ...], keys: list[str]) -> None:
    if missing := [name for name in wanted if name not in keys]:
        raise InputError(f"{path} has no column {missing[0]!r} (it has {examples(keys, 8)})")
