"""A Xenium output folder: the cell-feature matrix, and each cell's centroid in micrometres."""

from pathlib import Path

from anndata import AnnData

from regionwise.io.layouts import xenium_files
from regionwise.io.long_tables import place_cells, read_cell_table
from regionwise.io.notes import describe_locations
from regionwise.io.readers import Request
from regionwise.io.tenx import read_counts


def read(path: Path, request: Request) -> AnnData:
    table, *matrix = xenium_files(path)
    adata = read_counts(matrix)
    place_cells(adata, read_cell_table(table, ("cell_id",), ("x_centroid", "y_centroid")), table)
    describe_locations(adata, "cells", 1.0)
    return adata
