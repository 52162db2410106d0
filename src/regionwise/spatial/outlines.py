"""Polygons around each region's locations."""

import numpy as np
from contourpy import FillType, contour_generator
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from regionwise.arrays import Array
from regionwise.spatial.neighbours import find_lattice
from regionwise.spatial.tiles import pitch

MAX_EXACT_CELLS = 50_000
_REACH = 1.3  # of the usual distance between scattered cells
_CELLS_PER_SPACING = 5
_MAX_CELLS = 9_000_000


def region_outlines(coordinates: Array, labels: Array) -> dict[int, list[list[Array]]]:
    """For each label from 0 up, its polygons. A polygon is a closed outer ring followed by its holes."""
    lattice = find_lattice(coordinates)
    if lattice.kind != "scattered":
        return _contours(coordinates, labels, lattice.spacing, 0.72 * lattice.spacing)
    spacing = pitch(coordinates)
    if len(coordinates) > MAX_EXACT_CELLS or len(np.unique(coordinates @ [1, 1j])) < 4:
        return _contours(coordinates, labels, spacing, _REACH * spacing)
    tissue = _contours(coordinates, np.zeros(len(labels), int), spacing, _REACH * spacing)[0]
    return _territories(coordinates, labels, tissue)


def _territories(coordinates: Array, labels: Array, tissue: list[list[Array]]) -> dict[int, list[list[Array]]]:
    """The Voronoi cells of each label, cut to the tissue. However close two cells lie, each is inside its own."""
    import shapely  # lattices do not need it

    first = np.unique(coordinates @ [1, 1j], return_index=True)[1]
    inside = shapely.make_valid(shapely.MultiPolygon([(polygon[0], polygon[1:]) for polygon in tissue]))
    diagram = shapely.voronoi_polygons(shapely.multipoints(coordinates[first]), extend_to=inside, ordered=True)
    cells, outlines = shapely.make_valid(shapely.get_parts(diagram)), {}
    for label in np.unique(labels[labels >= 0]):
        parts = shapely.get_parts(shapely.union_all(cells[labels[first] == label]) & inside)
        polygons = shapely.orient_polygons(parts[shapely.area(parts) > 0])
        outlines[int(label)] = [[np.array(ring.coords) for ring in shapely.get_rings(part)] for part in polygons]
    return outlines


def _contours(coordinates: Array, labels: Array, spacing: float, reach: float) -> dict[int, list[list[Array]]]:
    low, high = coordinates.min(axis=0) - 2 * reach, coordinates.max(axis=0) + 2 * reach
    step = max(spacing / _CELLS_PER_SPACING, float(np.sqrt(np.prod(high - low) / _MAX_CELLS)))
    xs, ys = (np.arange(low[axis] - step, high[axis] + 2 * step, step) for axis in (0, 1))
    cells = np.stack(np.meshgrid(xs, ys), axis=-1)
    _, nearest = KDTree(coordinates).query(cells, distance_upper_bound=max(reach, step))
    owner = np.append(labels, -1)[nearest]

    outlines = {}
    for label in np.unique(labels[labels >= 0]):
        inside = gaussian_filter((owner == label).astype(np.float32), 0.2 * spacing / step)
        points, offsets = contour_generator(xs, ys, inside, fill_type=FillType.OuterOffset).filled(0.5, 2)  # type: ignore[misc]
        outlines[int(label)] = [np.split(p, o[1:-1]) for p, o in zip(points, offsets, strict=True)]  # type: ignore[arg-type,index]
    return outlines
