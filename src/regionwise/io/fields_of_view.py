"""CosMx places a cell twice: within its field of view, and on the slide. Writers disagree on which is "spatial"."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.io.notes import describe_axes, describe_locations

SLIDE_PIXELS = ("centerx_global_px", "centery_global_px")
SLIDE_MILLIMETRES = ("x_slide_mm", "y_slide_mm")
_LARGEST_PIXEL = 1  # micrometres; above it, a thousands separator has been taken for a decimal mark
_STACKED = 0.9  # of the variance of the positions lies within fields. Of two fields side by side, 0.4 does


def on_the_slide(placed: Array, others: Sequence[Array], cells: pd.DataFrame, source: object) -> Array:
    """`placed`, unless it puts the fields on top of each other and other positions do not. `cells` has column keys."""
    if "fov" not in cells:  # a slide is no smaller than one of its fields
        return max([placed, *others], key=lambda xy: np.nanstd(xy[:, :2], axis=0).sum()) if others else placed
    if cells["fov"].nunique() < 2:
        return placed
    pairs = [list(pair) for pair in (SLIDE_PIXELS, SLIDE_MILLIMETRES) if set(pair) <= set(cells)]
    others = [*others, *(cells[pair].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64) for pair in pairs)]
    fields = pd.factorize(cells["fov"])[0]
    within = _share_within(placed, fields)
    for other in others:
        if _share_within(other, fields) < 2 / 3 * within:
            return other
    numbered_by_field = "cell_id" in cells and not cells["cell_id"].is_unique
    if within > _STACKED and not others and (numbered_by_field or "centerx_local_px" in cells):
        raise InputError(
            f"the coordinates of {source} hold only within each field of view; "
            "add the slide's, as the columns CenterX_global_px and CenterY_global_px"
        )
    return placed


def _share_within(xy: Array, fields: Array) -> float:
    table = pd.DataFrame(xy[:, :2])
    return float((table - table.groupby(fields).transform("mean")).var().sum() / (table.var().sum() or 1))


def describe_cosmx(adata: AnnData, cells: pd.DataFrame) -> None:
    """For cells at the slide's pixels, whose y runs upwards.

    Instruments differ in the pixel's size. Newer exports give it away, by listing areas in both units.
    """
    areas = cells.reindex(columns=["area_um2", "area"]).astype(str).replace(",", ".", regex=True)
    ratios = pd.to_numeric(areas["area_um2"], errors="coerce") / pd.to_numeric(areas["area"], errors="coerce")
    size = float(np.sqrt(ratios.median())) if ratios.notna().any() else 0
    describe_locations(adata, "cells", size if size < _LARGEST_PIXEL else None)
    describe_axes(adata, y_up=True)
