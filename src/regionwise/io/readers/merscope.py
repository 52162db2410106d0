"""A MERSCOPE region's folder. Centres are in micrometres."""

from pathlib import Path

from anndata import AnnData

from regionwise.io.layouts import merscope_files
from regionwise.io.long_tables import place_cells, read_cell_counts, read_cell_table
from regionwise.io.notes import describe_locations
from regionwise.io.readers import Request
from regionwise.io.text import open_table

_IDS = ("cell", "entityid")


def read(folder: Path, request: Request) -> AnnData:
    counts, table = merscope_files(folder)
    adata = read_cell_counts(counts, _id_column(counts), _IDS)
    place_cells(adata, read_cell_table(table, _id_column(table), ("center_x", "center_y")), table)
    describe_locations(adata, "cells", 1.0)
    return adata


def _id_column(path: Path) -> tuple[str]:
    """Before version 232 it is the first column, and has no name."""
    keys = open_table(path, _IDS).keys
    return (next((name for name in _IDS if name in keys), ""),)
