"""The names under which a freshly read matrix's features are known."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.utils import make_index_unique

from regionwise.core.errors import InputError, examples
from regionwise.genes import ENSEMBL_ID, symbols_for, unversioned
from regionwise.io.metadata_columns import MASS
from regionwise.io.notes import note
from regionwise.io.text import open_table

_SYMBOL_COLUMNS = ("symbol", "gene_symbol", "gene_name", "external_gene_name", "name")
_MONTH = "(mar|mär|mrz|sept?|oct|okt|dec|dez|nov|feb|apr)"
_DATE = re.compile(
    rf"X?\d\d?[-./] ?{_MONTH}([-./]\d+)*|{_MONTH}[- ]\d\d|\d+[-/.]\d+[-/.]\d+( 00:00:00)?", re.IGNORECASE
)


def name_features(adata: AnnData, gene_map: Path | None) -> None:
    """Keep `gene_id` and `symbol`, and index by symbol. A repeated symbol gets a suffix: `TBCE`, `TBCE-1`."""
    if "gene_id" not in adata.var:
        adata.var["gene_id"], adata.var["symbol"] = zip(*map(_id_and_symbol, adata.var["symbol"]), strict=True)
    ids, symbols = list(adata.var["gene_id"]), list(adata.var["symbol"])
    if gene_map:
        known = read_gene_map(gene_map, ids)
        symbols = [known.get(unversioned(i), symbol) for i, symbol in zip(ids, symbols, strict=True)]
    given, symbols = symbols, symbols_for(symbols)
    if named := sum(old != new for old, new in zip(given, symbols, strict=True)):
        note(adata, f"{named:,} Ensembl ids were given their symbols, from regionwise's own table of genes.")
    adata.var = pd.DataFrame({"gene_id": ids, "symbol": symbols}, index=make_index_unique(pd.Index(symbols)))
    if dates := list(filter(_DATE.fullmatch, symbols)):
        note(
            adata,
            f"A spreadsheet has turned {len(dates)} gene names into dates ({examples(dates)}). They are analysed "
            "under those names, and match no gene set. Export the table again to get them back.",
        )


def plain_masses(names: pd.Series) -> pd.Series:
    """`400,12`, `X400.12` and `m/z 400.12` all become `400.12`."""
    return names.str.replace(MASS, r"\1.\2", regex=True)


def _id_and_symbol(name: str) -> tuple[str, str]:
    """Split a header such as `PSME2 ENSG00000100911`. Any other name is its own id."""
    found = ENSEMBL_ID.search(name)
    symbol = (name[: found.start()] + name[found.end() :]).strip(" _|:.()") if found else ""
    return (found[0], symbol) if found and symbol else (name, name)


def read_gene_map(path: Path, gene_ids: list[str]) -> dict[str, str]:
    """Symbols by unversioned gene id."""
    table = open_table(path, {*_SYMBOL_COLUMNS, "gene_id"})
    columns = list(zip(table.header, *(cells for _, cells in table.rows()), strict=True))
    wanted = set(map(unversioned, gene_ids))
    shared = [len(wanted.intersection(map(unversioned, column))) for column in columns]
    if not any(shared):
        raise InputError(f"no row of {path} matches a gene id (the ids are {examples(gene_ids)})")
    id_column = int(np.argmax(shared))
    symbol_column = next((table.keys.index(key) for key in _SYMBOL_COLUMNS if key in table.keys), None)
    if symbol_column is None:
        has_header = unversioned(table.header[id_column]) not in wanted and not table.header[0].startswith("ENS")
        if len(columns) < 2 or (has_header and len(columns) > 2):
            raise InputError(f"cannot tell which column of {path} holds the symbols; name it 'symbol'")
        symbol_column = 1 if id_column == 0 else 0
    pairs = zip(columns[id_column], columns[symbol_column], strict=True)
    return {unversioned(gene_id): symbol for gene_id, symbol in pairs if symbol}
