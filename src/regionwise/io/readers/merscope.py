"""A MERSCOPE region's folder. Centres are in micrometres."""

import json
import re
from pathlib import Path

import numpy as np
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.io.layouts import merscope_files
from regionwise.io.locate import ending
from regionwise.io.long_tables import place_cells, read_cell_counts, read_cell_table
from regionwise.io.notes import describe_axes, describe_locations
from regionwise.io.readers import Request
from regionwise.io.text import open_table, opened

_IDS = ("cell", "entityid")


def read(path: Path, request: Request) -> AnnData:
    files = merscope_files(path)
    adata = read_cell_counts(files.counts[0], _id_column(files.counts[0]), _IDS)
    place_cells(adata, read_cell_table(files.cells, _id_column(files.cells), ("center_x", "center_y")), files.cells)
    describe_locations(adata, "cells", 1.0)
    describe_axes(adata, to_image=_to_mosaic(files.image_scale) if files.image_scale else None)
    return adata


def _id_column(path: Path) -> tuple[str]:
    """Before version 232 it is the first column, and has no name."""
    keys = open_table(path, _IDS).keys
    return (next((name for name in _IDS if name in keys), ""),)


def _to_mosaic(path: Path) -> Array | None:
    """From the instrument's 3 x 3 matrix, or from the mosaic's bounds and size in its manifest."""
    with opened(path) as file:
        text = file.read().strip("\ufeff \n")
    try:
        if ending(path) == ".csv":
            return np.array(re.split(r"[\s,;]+", text), np.float64).reshape(3, 3)[:2]
        if "bbox_microns" not in (manifest := json.loads(text)):
            return None
        low, high = np.reshape(manifest["bbox_microns"], (2, 2))
        scale = np.array([manifest["mosaic_width_pixels"], manifest["mosaic_height_pixels"]]) / (high - low)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    return np.column_stack([np.diag(scale), -scale * low])
