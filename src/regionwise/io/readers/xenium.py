"""A Xenium output folder: the cell-feature matrix, and each cell's centroid in micrometres."""

import json
from pathlib import Path

import numpy as np
from anndata import AnnData

from regionwise.core.errors import InputError
from regionwise.io.layouts import xenium_files
from regionwise.io.long_tables import place_cells, read_cell_table
from regionwise.io.notes import describe_axes, describe_locations
from regionwise.io.readers import Request
from regionwise.io.tenx import read_counts
from regionwise.io.text import opened

_PIXEL_SIZE = 0.2125  # micrometres, in the morphology image at full resolution


def read(path: Path, request: Request) -> AnnData:
    files = xenium_files(path)
    adata = read_counts(files.counts)
    place_cells(adata, read_cell_table(files.cells, ("cell_id",), ("x_centroid", "y_centroid")), files.cells)
    describe_locations(adata, "cells", 1.0)
    describe_axes(adata, to_image=np.eye(2, 3) / (_pixel_size(files.image_scale) if files.image_scale else _PIXEL_SIZE))
    return adata


def _pixel_size(experiment: Path) -> float:
    with opened(experiment) as file:
        text = file.read().strip("\ufeff \n")
    try:
        return float(json.loads(text or "{}").get("pixel_size") or _PIXEL_SIZE)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{experiment} is damaged: {error}") from None
