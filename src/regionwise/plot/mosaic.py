"""The samples of a joint run, as one map."""

from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes

from regionwise.core.arrays import Array
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata
from regionwise.spatial.neighbours import find_lattice

_GAP = 1.2  # between the samples, in widths of the largest


def side_by_side(joint: AnnData) -> tuple[Array, list[dict[str, Any]]]:
    """Coordinates in a grid, and captions. Each sample may have a unit of its own, so all get the same spacing."""
    if not metadata(joint).get("is_joint"):
        return joint.obsm[Key.spatial], []
    xy, (owners, names) = np.array(joint.obsm[Key.spatial], np.float64), pd.factorize(joint.obs["sample"])
    xy[metadata(joint)["samples_y_up"][owners], 1] *= -1
    for owner in range(len(names)):
        own = xy[owners == owner]
        xy[owners == owner] = (own - own.min(axis=0)) / find_lattice(own).spacing
    cell, columns = np.ceil(_GAP * xy.max(axis=0)) + 2, int(np.ceil(np.sqrt(len(names))))
    corners = cell * np.column_stack(np.divmod(np.arange(len(names)), columns)[::-1])
    captions = [{"name": name, "x": x, "y": y} for name, (x, y) in zip(names, corners.tolist(), strict=True)]
    return xy + corners[owners], captions


def name_samples(ax: Axes, captions: list[dict[str, Any]]) -> None:
    for caption in captions:
        ax.text(caption["x"], caption["y"] - 0.5, caption["name"], va="bottom", fontsize=8)
