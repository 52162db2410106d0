"""Whether a table of labels describes this slide. Matching ids say little: Visium slides share their barcodes."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import recorded
from regionwise.io import positions
from regionwise.spatial.neighbours import find_lattice

_PROBES = 5_000
_NEAR = 0.25  # of the distance between spots
_ARRAY_SIDE = 256  # more than any Visium slide's rows or columns


def check_same_slide(adata: AnnData, table: pd.DataFrame, rows: Array, grid: Array | None, path: Path) -> None:
    """`rows` has each spot's row of the table, or -1, and `grid` each spot's array position."""
    is_placed_here = _check_places(adata, table, rows, grid, path)
    matched, listed = np.count_nonzero(rows >= 0), len(table.drop_duplicates())
    # A table may list the spots that quality control dropped, whose names are gone.
    dropped = recorded(adata, "qc").get("input_spots", adata.n_obs) - adata.n_obs
    foreign, covered = (listed - matched - dropped) / listed, matched / adata.n_obs
    # One that has nearly every spot may have others too: those off the tissue, or of a slide that this is a part of.
    if positions.is_spot_id(str(adata.obs_names[0])) and not is_placed_here:  # ids that every slide has
        is_foreign = foreign > 0.05 and covered < 0.9
    else:
        is_foreign = foreign > 0.5 and covered < 0.5
    if is_foreign or (matched < 0.02 * listed and covered < 0.5):
        raise InputError(
            f"{path} seems to be of another slide: only {matched:,} of its {listed:,} rows match a spot, and "
            f"{adata.n_obs - matched:,} of the {adata.n_obs:,} spots have no row; "
            "if it is of this slide, keep only the rows of this sample's spots"
        )


def _check_places(adata: AnnData, table: pd.DataFrame, rows: Array, grid: Array | None, path: Path) -> bool:
    """Returns whether the table's own coordinates vouch for it. Array positions are the same on every slide."""
    xy, spots = np.asarray(adata.obsm[Key.spatial], np.float64)[:, :2], np.flatnonzero(rows >= 0)
    spots = spots[:: 1 + len(spots) // _PROBES]
    if grid is not None and _agree(grid[spots], xy[spots], _spacing(xy)):
        return False
    wrong = []
    for pair in (pair for pair in positions.COORDINATE_COLUMNS if set(pair) <= set(table)):
        texts = table[list(pair)].iloc[rows[spots]].astype(str).replace(",", ".", regex=True)
        given = texts.apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
        if not (known := np.isfinite(given + xy[spots]).all(axis=1)).any():
            continue
        if _agree(given[known], xy[spots][known], _spacing(xy)):
            return True
        if grid is not None and _agree(given[known], grid[spots][known], 2):  # measured ones stray from whole numbers
            return False
        if not (positions.is_spot_id(str(adata.obs_names[0])) and _are_indices(given[known])):
            wrong.append((pair, given[known][0], spots[known][0]))
    for pair, (x, y), spot in wrong:
        raise InputError(
            f"{path} seems to be of another slide: it has the spot {adata.obs_names[spot]!r} at {x:g}, {y:g}, "
            f"which is at {xy[spot, 0]:g}, {xy[spot, 1]:g} here; if it is of this slide, "
            f"delete its columns {pair[0]!r} and {pair[1]!r}"
        )
    return False


def _agree(given: Array, xy: Array, spacing: float) -> bool:
    """In any unit, and with the axes either way round. Another slide's image is shifted and turned as well."""
    for turned in (given, given[:, ::-1]):
        scale = np.nansum(turned * xy, axis=0) / np.nansum(turned**2, axis=0).clip(1e-300)
        if np.nanmedian(np.linalg.norm(turned * scale - xy, axis=1)) <= _NEAR * spacing:
            return True
    return False


def _are_indices(given: Array) -> bool:
    return bool((given % 1 == 0).all() and given.max() < _ARRAY_SIDE)


def _spacing(xy: Array) -> float:
    return find_lattice(xy[np.isfinite(xy).all(axis=1)]).spacing
