"""Stereo-seq's GEM table, which has a row per gene and nanoball, summed into square bins as it is read."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Array
from regionwise.errors import InputError, examples
from regionwise.io.layouts import GEM_COUNTS, GEM_GENES
from regionwise.io.long_tables import chunks
from regionwise.io.notes import describe_locations, note, read_facts
from regionwise.io.readers import Request
from regionwise.io.text import SUMS, TextTable, column_key, numbered_lines, open_table
from regionwise.limits import check_input_size

_PITCH = 0.5  # micrometres between nanoballs
_WIDTH = 2**31  # of a row of bins, in their keys


def read(path: Path, request: Request) -> AnnData:
    return _binned(open_table(path, GEM_COUNTS), **request.options)


def _binned(table: TextTable, bin_size: int = 50) -> AnnData:
    if bin_size < 1 or bin_size % 1:
        raise InputError(f"bin_size is {bin_size}, but must be a whole number above 0")
    gene, count = (_column(table, names) for names in (GEM_GENES, GEM_COUNTS))
    names, numbers = (
        list({gene, *{"genename"}.intersection(table.keys)}),
        [*(_column(table, (a,)) for a in "xy"), count],
    )
    own_size = _own_bin_size(table)
    side, step = max(round(bin_size / own_size), 1) * own_size, 0
    genes, symbols, bins, parts = pd.Index([], dtype=object), dict[str, str](), pd.Index([], dtype=np.int64), []
    for chunk in chunks(table, dict.fromkeys(names, "category"), [*names, *numbers]):
        x, y, counts = _whole_numbers(chunk, numbers, table.path)
        # A table that is binned already may count in nanoballs or in its own bins.
        step = step or (own_size if np.ptp(x % own_size) or np.ptp(y % own_size) else 1)
        keys, ids = y * step // side * _WIDTH + x * step // side, chunk[gene].cat
        listed = ids.categories.str.strip()
        genes, bins = genes.union(listed.unique(), sort=False), bins.union(pd.unique(keys), sort=False)
        if "genename" in chunk:
            named = chunk.drop_duplicates(gene).dropna()
            symbols |= dict(zip(named[gene].str.strip(), named["genename"].str.strip(), strict=True))
        places = bins.get_indexer(keys).astype(np.int32), genes.get_indexer(listed).astype(np.int32)[ids.codes]
        parts.append(sparse.csr_matrix((counts.astype(np.float32), places)).tocoo())
        check_input_size(len(bins), len(genes), sum(part.nnz for part in parts))
    if column_key(last := listed[ids.codes.iloc[-1]]) in SUMS and (ids.codes == ids.codes.iloc[-1]).sum() == 1:
        raise InputError(f"{table.path} ends with a row of totals, {last!r}; delete it")
    values, rows, columns = (np.concatenate([getattr(part, name) for part in parts]) for name in ("data", "row", "col"))
    ranks = (np.argsort(index.argsort()).astype(np.int32) for index in (bins, genes))  # whatever the order of the rows
    matrix = sparse.csr_matrix((values, (next(ranks)[rows], next(ranks)[columns])), shape=(len(bins), len(genes)))
    corners, genes = side * np.column_stack(np.divmod(np.sort(bins), _WIDTH)[::-1]), genes.sort_values()
    adata = AnnData(matrix, obsm={"spatial": corners + (side - 1) / 2})
    adata.obs_names = [f"{x}x{y}" for x, y in corners.tolist()]
    adata.var["gene_id"], adata.var["symbol"] = genes, [symbols.get(name, name) for name in genes]
    describe_locations(adata, "bins", _PITCH)
    read_facts(adata)["methods"] = f"Counts were summed in bins of {side} x {side} nanoballs."
    if side != bin_size:
        note(adata, f"The table has bins of {own_size} already, so bins of {side} were made in place of {bin_size}.")
    return adata


def _column(table: TextTable, names: tuple[str, ...]) -> str:
    if not table.preview:
        raise InputError(f"{table.path} has a header but no rows")
    if found := [name for name in names if name in table.keys]:
        return found[0]
    raise InputError(f"{table.path} has no column {names[0]!r} (its header reads {examples(table.header, 8)})")


def _own_bin_size(table: TextTable) -> int:
    above = (
        line for number, line in islice(numbered_lines(table.path), table.header_line) if number < table.header_line
    )
    found = re.search(r"BinSize\W*=\W*0*([1-9]\d*)", "\n".join(above), re.IGNORECASE)
    return int(found[1]) if found else 1


def _whole_numbers(chunk: pd.DataFrame, columns: list[str], path: Path) -> Array:
    values = chunk[columns].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    wrong = ~((values >= 0) & (values < _WIDTH) & (values == np.round(values))).all(axis=1)
    wrong |= chunk[next(name for name in GEM_GENES if name in chunk)].isna().to_numpy()
    if wrong.any():
        raise InputError(f"{path}, near line {chunk.index[wrong][0]}: a row needs a gene, and whole x, y and count")
    return values.astype(np.int64).T
