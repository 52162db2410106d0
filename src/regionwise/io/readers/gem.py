"""Stereo-seq's GEM table, which has a row per gene and nanoball, summed into bins or cells as it is read."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.io.formats import refuse_protein
from regionwise.io.layouts import GEM_COUNTS, GEM_GENES, stereo_seq_file
from regionwise.io.long_tables import chunks
from regionwise.io.notes import describe_locations, note, record_reading
from regionwise.io.readers import Request
from regionwise.io.stereo_seq import WIDTH, Bins, Sums, asked_bin_size, chip_pitch
from regionwise.io.text import MISSING, SUMS, TextTable, column_key, numbered_lines, open_table

_CELL_IDS = ("cellid", "cell_id", "cell")
_WIDEST_CELL = 3  # times the width of the widest other


def read(path: Path, request: Request) -> AnnData:
    table, bin_size = open_table(stereo_seq_file(path), GEM_COUNTS), asked_bin_size(**request.options)
    gene, *numbers = (_column(table, names) for names in (GEM_GENES, ("x",), ("y",), GEM_COUNTS))
    stated = _stated(table)
    refuse_protein([stated.get("omics")], table.path)
    cell = None if bin_size else _cell_column(table, stated)
    names = list({gene, *{"genename"}.intersection(table.keys)})
    own_size = re.match(r"0*([1-9]\d*)", stated.get("binsize", ""))
    cells, bins = _Cells(), Bins(bin_size, int(own_size[1]) if own_size else 1)
    genes, symbols = pd.Index([], dtype=object), dict[str, str]()
    for chunk in chunks(table, dict.fromkeys(names, "category"), [*names, *numbers, *filter(None, [cell])]):
        x, y, counts = _whole_numbers(chunk, numbers, table.path)
        ids = chunk[gene].cat
        listed = ids.categories.str.strip().astype(object)
        genes = genes.union(listed.unique(), sort=False)
        if "genename" in chunk:
            named = chunk.drop_duplicates(gene).dropna(subset=names)
            symbols |= dict(zip(named[gene].str.strip(), named["genename"].str.strip(), strict=True))
        columns = genes.get_indexer(listed)[ids.codes]
        if cell:
            cells.add(_cell_numbers(chunk[cell], table.path), x, y, columns, counts)
        else:
            bins.add(x, y, columns, counts)
    if column_key(last := listed[ids.codes.iloc[-1]]) in SUMS and (ids.codes == ids.codes.iloc[-1]).sum() == 1:
        raise InputError(f"{table.path} ends with a row of totals, {last!r}; delete it")
    adata = (cells if cell else bins).finish(np.argsort(genes.argsort()))  # whatever the order of the rows
    genes = genes.sort_values()
    adata.var["gene_id"], adata.var["symbol"] = genes, [symbols.get(name, name) for name in genes]
    chip = next((value for key, value in stated.items() if key.endswith("chip")), "")
    describe_locations(adata, "cells" if cell else "bins", chip_pitch(adata, chip, table.path))
    return adata


class _Cells:
    """Each cell lies at the mean of its rows' nanoballs."""

    def __init__(self) -> None:
        self._sums, self._moments = Sums(), list[pd.DataFrame]()

    def add(self, cells: Array, x: Array, y: Array, genes: Array, counts: Array) -> None:
        self._sums.add(cells, genes, counts)
        moments = pd.DataFrame({"n": 1, "x": x, "y": y, "squares": x**2.0 + y**2.0}).groupby(cells).sum()
        self._moments = [pd.concat([*self._moments, moments]).groupby(level=0).sum()]

    def finish(self, columns: Array) -> AnnData:
        matrix, numbers = self._sums.matrix(columns)
        means = self._moments[0].div(self._moments[0]["n"], axis=0)
        widths = np.sqrt((means["squares"] - means["x"] ** 2 - means["y"] ** 2).clip(0)).to_numpy()
        # Some writers count cells from 0. Others give 0 to all that lies between them, which no cell is as wide as.
        is_cell = (numbers > 0) | ((numbers == 0) & (widths <= _WIDEST_CELL * widths[numbers > 0].max(initial=0)))
        adata = AnnData(matrix[is_cell], obsm={Key.spatial: means[["x", "y"]].to_numpy()[is_cell]})
        adata.obs_names = numbers[is_cell].astype(str)
        record_reading(adata, own_cells=True)
        if not is_cell.all():
            share = matrix[~is_cell].sum(dtype=np.float64) / max(matrix.sum(dtype=np.float64), 1)
            note(adata, f"{share:.1%} of the counts were assigned to no cell, and were left out.")
        return adata


def _column(table: TextTable, names: tuple[str, ...]) -> str:
    if not table.preview:
        raise InputError(f"{table.path} has a header but no rows")
    if found := [name for name in names if name in table.keys]:
        return found[0]
    raise InputError(f"{table.path} has no column {names[0]!r} (its header reads {examples(table.header, 8)})")


def _stated(table: TextTable) -> dict[str, str]:
    """The lines such as `#BinSize=1` above the header."""
    above = (
        line for number, line in islice(numbered_lines(table.path), table.header_line) if number < table.header_line
    )
    pairs = re.findall(r"([\w-]+)[ \t]*=[ \t]*([\w.]*)", "\n".join(above))
    return {column_key(key).replace("_", ""): value for key, value in pairs}


def _cell_column(table: TextTable, stated: dict[str, str]) -> str | None:
    """Older tools call it `label`, which elsewhere may be a part of the tissue."""
    is_of_cells = "cell" in f"{table.path.name} {stated.get('bintype')}".casefold()
    return next((name for name in (*_CELL_IDS, *["label"] * is_of_cells) if name in table.keys), None)


def _cell_numbers(column: pd.Series, path: Path) -> Array:
    """-1 for a nanoball in no cell."""
    numbers = pd.to_numeric(column, errors="coerce")
    texts = column[numbers.isna()].dropna().astype(str)
    if len(wrong := texts[~texts.str.strip().str.casefold().isin(MISSING)]):
        raise InputError(f"{path}, near line {wrong.index[0]}: the cell {wrong.iloc[0]!r} is not a number")
    return numbers.fillna(-1).to_numpy(np.int64)


def _whole_numbers(chunk: pd.DataFrame, columns: list[str], path: Path) -> Array:
    values = chunk[columns].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    wrong = ~((values >= 0) & (values < WIDTH) & (values == np.round(values))).all(axis=1)
    wrong |= chunk[next(name for name in GEM_GENES if name in chunk)].isna().to_numpy()
    if wrong.any():
        raise InputError(f"{path}, near line {chunk.index[wrong][0]}: a row needs a gene, and whole x, y and count")
    return values.astype(np.int64).T
