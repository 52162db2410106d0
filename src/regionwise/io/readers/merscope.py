"""A MERSCOPE region's folder. Both tables start with the cell's id, and centres are in micrometres."""

from pathlib import Path

from anndata import AnnData

from regionwise.io.layouts import merscope_files
from regionwise.io.long_tables import place_cells, read_cell_counts, read_cell_table
from regionwise.io.notes import describe_locations
from regionwise.io.readers import Request


def read(folder: Path, request: Request) -> AnnData:
    counts, table = merscope_files(folder)
    adata = read_cell_counts(counts, ("",), ("cell", "entityid"))
    place_cells(adata, read_cell_table(table, ("",), ("center_x", "center_y")), table)
    describe_locations(adata, "cells", 1.0)
    return adata
