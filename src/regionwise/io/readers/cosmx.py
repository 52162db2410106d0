"""CosMx flat files. A cell's number holds only within its field of view, so it is named `<cell_ID>_<fov>`."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.io.layouts import cosmx_files
from regionwise.io.long_tables import place_cells, read_cell_counts, read_cell_table
from regionwise.io.notes import describe_locations, note
from regionwise.io.readers import Request

_IDS, _AXES = ("cell_id", "fov"), ("centerx_global_px", "centery_global_px")


def read(folder: Path, request: Request) -> AnnData:
    counts, table = cosmx_files(folder)
    adata = read_cell_counts(counts, _IDS, ("cell",))
    if (in_no_cell := adata.obs_names.str.startswith("0_")).any():
        share = adata.X[in_no_cell].sum(dtype=np.float64) / max(adata.X.sum(dtype=np.float64), 1)
        adata = adata[~in_no_cell].copy()
        note(adata, f"{share:.1%} of the counts were assigned to no cell, and were left out.")
    place_cells(adata, read_cell_table(table, _IDS, _AXES), table)
    describe_locations(adata, "cells", _pixel_size(adata.obs))
    return adata


def _pixel_size(cells: pd.DataFrame) -> float | None:
    """Instruments differ in it. Newer exports give it away, by listing areas in pixels and in square micrometres."""
    areas = cells.reindex(columns=["area_um2", "area"]).astype(str).replace(",", ".", regex=True)
    ratios = pd.to_numeric(areas["area_um2"], errors="coerce") / pd.to_numeric(areas["area"], errors="coerce")
    return float(np.sqrt(ratios.median())) if ratios.notna().any() else None
