"""Lists of the genes that mark a cell type or a structure."""

import re
from pathlib import Path

import pandas as pd

from regionwise.annotate.enrichment import library_name
from regionwise.core.errors import InputError, examples
from regionwise.io.gmt import read_gmt
from regionwise.io.text import MISSING, open_table

_NAMES = ("name", "cell_type", "celltype", "cell_name", "type", "cluster")
_GENES = ("genes", "gene", "markers", "marker", "symbol", "gene_symbol", "official_gene_symbol")
_SPECIES = {"human": r"human|sapiens|\bhs\b|both", "mouse": r"mouse|musculus|\bmm\b|both"}


def read_cell_types(path: Path) -> pd.DataFrame:
    """A row per `name` and upper-case `gene`, with its `source`, and whether it holds for `human` and for `mouse`.

    The file is a GMT, or a table with a name and one or more genes in each row.
    """
    if path.name.lower().removesuffix(".gz").endswith(".gmt"):
        rows = pd.DataFrame(read_gmt(path).items(), columns=["name", "gene"])
    else:
        rows = _table(path)
    rows = rows.reindex(columns=["name", "gene", "source", "species"]).explode("gene")
    rows = rows.astype(object).where(rows.notna(), "").astype(str)
    rows = rows[(rows["name"] != "") & ~rows["gene"].str.casefold().isin(MISSING)]
    if rows.empty:
        raise InputError(f"{path} lists no gene")
    species = rows.pop("species")
    holds = {name: species.str.contains(pattern, case=False) | (species == "") for name, pattern in _SPECIES.items()}
    return rows.assign(gene=rows["gene"].str.upper(), source=rows["source"].replace("", library_name(path)), **holds)


def _table(path: Path) -> pd.DataFrame:
    table = open_table(path, {*_NAMES, *_GENES})
    name, genes = (next((key for key in keys if key in table.keys), None) for keys in (_NAMES, _GENES))
    if not name or not genes:
        raise InputError(f"{path} needs the columns 'name' and 'genes' (its header reads {examples(table.header, 8)})")
    rows = [dict(zip(table.keys, cells, strict=True)) for _, cells in table.rows()]
    return pd.DataFrame([row | {"name": row[name], "gene": re.split(r"[\s,;|]+", row[genes])} for row in rows])
