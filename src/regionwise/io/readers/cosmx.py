"""CosMx flat files. A cell's number holds only within its field of view, so it is named `<cell_ID>_<fov>`."""

from pathlib import Path

import numpy as np
from anndata import AnnData

from regionwise.core.errors import InputError
from regionwise.io.fields_of_view import SLIDE_PIXELS, describe_cosmx
from regionwise.io.layouts import cosmx_files
from regionwise.io.long_tables import place_cells, read_cell_counts, read_cell_table
from regionwise.io.notes import note
from regionwise.io.readers import Request

_IDS = ("cell_id", "fov")
_BEFORE_NUMBER = r"^c_\d+_\d+_"  # AtoMx's name for a cell is c_<slide>_<fov>_<cell_ID>


def read(path: Path, request: Request) -> AnnData:
    files = cosmx_files(path)
    adata = read_cell_counts(files.counts[0], _IDS, ("cell",))
    if (adata.X.data % 1).any():  # older exports do not state their assay
        raise InputError(
            f"{files.counts[0]} holds fractions, as protein imaging and normalised exports do; "
            "regionwise analyses only the raw counts of a CosMx run of RNA"
        )
    if request.modality.key != "st":
        raise InputError(f"{path} holds CosMx counts, so its modality is 'st', not 'msi'")
    adata.obs_names = adata.obs_names.str.replace(_BEFORE_NUMBER, "", regex=True)
    if (in_no_cell := adata.obs_names.str.startswith("0_")).any():
        share = adata.X[in_no_cell].sum(dtype=np.float64) / max(adata.X.sum(dtype=np.float64), 1)
        adata = adata[~in_no_cell].copy()
        note(adata, f"{share:.1%} of the counts were assigned to no cell, and were left out.")
    cells = read_cell_table(files.cells, _IDS, SLIDE_PIXELS)
    place_cells(adata, cells.set_axis(cells.index.str.replace(_BEFORE_NUMBER, "", regex=True)), files.cells)
    describe_cosmx(adata, adata.obs)
    return adata
