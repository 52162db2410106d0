"""Slides for the speed and scale benchmarks, written as each platform writes them."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from regionwise.simulate.cells import simulate_cells
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide, square_lattice
from regionwise.simulate.visium import gene_symbols, write_labels, write_matrix, write_space_ranger

_GENES, _REGIONS = 18_000, 6
_MICRONS_PER_PIXEL, _TILT = 0.27, 0.01  # of the microscope's image


def write_spots(folder: Path, labels: Path, n: int, spot_depth: int = 5_000) -> None:
    """Visium's spots or, past its 4,992, square bins at 300 counts."""
    side = int(np.ceil(np.sqrt(n)))
    lattice, depth = (hexagonal_lattice, spot_depth) if n <= 4992 else (square_lattice, 300)
    slide = simulate_slide(lattice(side, side)[:n], n_regions=_REGIONS, n_genes=_GENES, depth=depth)
    write_labels(labels, write_space_ranger(folder, slide), slide.labels)


def write_bins(folder: Path, labels: Path, n: int, n_genes: int = _GENES) -> None:
    """Visium HD's 2 micrometre bins, at about 15 counts."""
    side = int(np.ceil(np.sqrt(n)))
    slide = simulate_slide(square_lattice(side, side)[:n], n_regions=_REGIONS, n_genes=n_genes, depth=14)
    column, row = slide.coordinates.astype(np.int32).T
    ids = [f"s_002um_{r:05d}_{c:05d}-1" for r, c in zip(row.tolist(), column.tolist(), strict=True)]
    pixels = (column + 1j * row + side / 50) * np.exp(1j * _TILT) * 2 / _MICRONS_PER_PIXEL
    (folder / "spatial").mkdir(parents=True, exist_ok=True)
    write_matrix(folder / "filtered_feature_bc_matrix.h5", slide.counts, ids, gene_symbols(slide.programmes.marks))
    places = {
        "array_row": row,
        "array_col": column,
        "pxl_row_in_fullres": pixels.imag,
        "pxl_col_in_fullres": pixels.real,
    }
    pd.DataFrame({"barcode": ids, "in_tissue": 1, **places}).to_parquet(folder / "spatial/tissue_positions.parquet")
    factors = {"bin_size_um": 2.0, "microns_per_pixel": _MICRONS_PER_PIXEL}
    (folder / "spatial/scalefactors_json.json").write_text(json.dumps(factors))
    write_labels(labels, ids, slide.labels)


def write_cells(folder: Path, labels: Path, n: int) -> None:
    """A Xenium folder of mixed cell types, at about 100 counts a cell: 300 genes, or 500 from 100,000 cells up."""
    cells, ids = simulate_cells(n, n_genes=300 if n < 100_000 else 500), [f"cell{i}-1" for i in range(n)]
    folder.mkdir(parents=True, exist_ok=True)
    write_matrix(folder / "cell_feature_matrix.h5", cells.counts, ids, gene_symbols(cells.programmes.marks))
    x, y = cells.coordinates.T
    pd.DataFrame({"cell_id": ids, "x_centroid": x, "y_centroid": y}).to_parquet(folder / "cells.parquet")
    write_labels(labels, ids, cells.labels)


WRITERS: dict[str, Callable[[Path, Path, int], None]] = {
    "spots": write_spots,
    "deep": partial(write_spots, spot_depth=20_000),
    "bins": write_bins,
    "cells": write_cells,
}
