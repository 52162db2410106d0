"""Coordinates from the columns of a table, or from spot ids such as `7x15`."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.io.fields_of_view import SLIDE_MILLIMETRES, SLIDE_PIXELS
from regionwise.io.text import column_key

_POSITION_ID = re.compile(r"X?(\d+(?:\.\d+)?)[xX](\d+(?:\.\d+)?)")  # R puts X before a leading digit
_BARCODE = re.compile(r"([ACGT]{14,}|s_\d+um_\d+_\d+)([-.]\d+)?")

ARRAY_COLUMNS = ("array_col", "array_row")
# Image pixels first: they are true distances, and they match the tissue image.
COORDINATE_COLUMNS = (
    ("pxl_col_in_fullres", "pxl_row_in_fullres"),
    ("pixel_x", "pixel_y"),
    ("imagecol", "imagerow"),
    ("x", "y"),
    ("x_centroid", "y_centroid"),
    ("center_x", "center_y"),
    ("xcoord", "ycoord"),
    SLIDE_PIXELS,
    SLIDE_MILLIMETRES,
    ("x_global_px", "y_global_px"),
)
_GRID_COLUMNS = (("pxl_col", "pxl_row"), ARRAY_COLUMNS, ("col", "row"), ("column", "row"))
TISSUE_COLUMNS = ("in_tissue", "selected")
ID_COLUMNS = ("spot", "barcode", "barcodes", "spot_id", "cell_id", "cell", "id", "row_names")


def keyed(obs: pd.DataFrame) -> pd.DataFrame:
    """Under the columns' keys. Of two that have the same key, the first."""
    renamed = obs.rename(columns=lambda name: column_key(str(name)))
    return renamed.loc[:, ~renamed.columns.duplicated()]


def axis_pairs(keys: Sequence[str]) -> list[tuple[str, str]]:
    """Every pair of column keys that can hold coordinates, such as `aligned_x` and `aligned_y`."""
    present = set(keys)
    mirrored = [(key, re.sub(r"(?<![^_])x(?![^_])", "y", key)) for key in keys if "x" in key.split("_")]
    candidates = dict.fromkeys([*COORDINATE_COLUMNS, *mirrored, *_GRID_COLUMNS])
    return [pair for pair in candidates if present.issuperset(pair)]


def coordinate_columns(keys: Sequence[str]) -> tuple[str, str] | None:
    pairs = axis_pairs(keys)
    unranked = [pair for pair in pairs if pair not in (*COORDINATE_COLUMNS, *_GRID_COLUMNS)]
    if len(unranked) > 1 and pairs[0] in unranked:
        raise InputError(f"both {unranked[0]} and {unranked[1]} could be the coordinates; name one pair x and y")
    return pairs[0] if pairs else None


def positions_in_ids(ids: Collection[str]) -> Array | None:
    positions = [match.groups() for match in takewhile(bool, map(_POSITION_ID.fullmatch, ids)) if match]
    return np.array(positions, dtype=np.float64) if positions and len(positions) == len(ids) else None


def is_spot_id(name: str) -> bool:
    return bool(_POSITION_ID.fullmatch(name) or _BARCODE.fullmatch(name))


def bare_id(name: str) -> str:
    """An id without what tools add to it: a barcode's `-1`, or R's `X` before a position."""
    if position := _POSITION_ID.fullmatch(name):
        return f"{position[1]}x{position[2]}"
    return re.sub(r"(?<=[ACGT]{8})[-.]1$|(?<=_\d{5})[-.]1$", "", name)


def space_ranger_barcode(name: str) -> str:
    """The barcode within an id, as Space Ranger wrote it. Any other id stays as it is."""
    found = re.search(r"(?<![A-Za-z])([ACGT]{16}|s_\d+um_\d{5}_\d{5})(?![A-Za-z])(?:[-.](\d+))?", name)
    return f"{found[1]}-{found[2] or 1}" if found else name


def true_distances(coordinates: Array, ids: Sequence[str], *, from_array: bool) -> Array:
    """Stretch Visium array indices, whose columns advance by 2 along a row, to a hexagonal lattice.

    Other checkerboards are true distances, so only array columns or 10x barcodes mark the indices as Visium's.
    """
    is_visium = from_array or all(re.fullmatch(r"[ACGT]{16}([-.]\d+)?", name) for name in ids[:20])
    is_checkerboard = np.all(coordinates % 1 == 0) and len(np.unique(coordinates.sum(axis=1) % 2)) == 1
    if not (is_visium and is_checkerboard and len(coordinates) > 1 and coordinates.max() < 256):
        return coordinates
    # A capture area has 78 rows and 128 columns.
    rows_first = not from_array and coordinates[:, 0].max() < 78 <= coordinates[:, 1].max()
    return coordinates * ([3**0.5, 1] if rows_first else [1, 3**0.5])
