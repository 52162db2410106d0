"""Polygons around each region's locations."""

import numpy as np
from contourpy import FillType, contour_generator
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from regionwise.arrays import Array
from regionwise.spatial.neighbours import find_lattice

_CELLS_PER_SPACING = 5
_MAX_CELLS = 9_000_000


def region_outlines(coordinates: Array, labels: Array) -> dict[int, list[list[Array]]]:
    """For each label from 0 up, its polygons. A polygon is a closed outer ring followed by its holes."""
    lattice = find_lattice(coordinates)
    reach = lattice.spacing * (2.0 if lattice.kind == "scattered" else 0.72)
    low, high = coordinates.min(axis=0) - 2 * reach, coordinates.max(axis=0) + 2 * reach
    step = max(lattice.spacing / _CELLS_PER_SPACING, float(np.sqrt(np.prod(high - low) / _MAX_CELLS)))
    xs, ys = (np.arange(low[axis] - step, high[axis] + 2 * step, step) for axis in (0, 1))
    cells = np.stack(np.meshgrid(xs, ys), axis=-1)
    _, nearest = KDTree(coordinates).query(cells, distance_upper_bound=max(reach, step))
    owner = np.append(labels, -1)[nearest]

    outlines = {}
    for label in np.unique(labels[labels >= 0]):
        inside = gaussian_filter((owner == label).astype(np.float32), 0.2 * lattice.spacing / step)
        points, offsets = contour_generator(xs, ys, inside, fill_type=FillType.OuterOffset).filled(0.5, 2)  # type: ignore[misc]
        outlines[int(label)] = [np.split(p, o[1:-1]) for p, o in zip(points, offsets, strict=True)]  # type: ignore[arg-type,index]
    return outlines
