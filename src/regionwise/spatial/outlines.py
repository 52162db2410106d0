"""Polygons around each region's locations."""

import numpy as np
from contourpy import FillType, contour_generator
from scipy import ndimage
from scipy.spatial import KDTree

from regionwise.core.arrays import Array
from regionwise.core.parallel import each, threads
from regionwise.spatial.neighbours import find_lattice
from regionwise.spatial.tiles import pitch

MAX_EXACT_CELLS = 50_000
_REACH = 1.3  # of the usual distance between scattered cells
_LOOSEST = 2.5
_SMALLEST_HOLE = 9  # in cells; smaller gaps come from their scatter
_CELLS_PER_SPACING = 5
_MAX_CELLS = 9_000_000


def region_outlines(coordinates: Array, labels: Array) -> dict[int, list[list[Array]]]:
    """For each label from 0 up, its polygons. A polygon is a closed outer ring followed by its holes."""
    lattice = find_lattice(coordinates)
    if lattice.kind != "scattered":
        return _contours(coordinates, labels, lattice.spacing, np.full(len(labels), 0.72 * lattice.spacing))
    spacing, tree = pitch(coordinates), KDTree(coordinates)
    room = tree.query(coordinates, [min(4, len(coordinates))], workers=threads())[0][:, 0]
    reach = _REACH * np.clip(room, spacing, _LOOSEST * spacing)  # so that loose tissue is tissue too
    if len(coordinates) > MAX_EXACT_CELLS or len(np.unique(coordinates @ [1, 1j])) < 4:
        return _contours(coordinates, labels, spacing, reach, _SMALLEST_HOLE)
    tissue = _contours(coordinates, np.zeros(len(labels), int), spacing, reach, _SMALLEST_HOLE)[0]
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


def _contours(
    coordinates: Array, labels: Array, spacing: float, reach: Array, smallest_hole: float = 0
) -> dict[int, list[list[Array]]]:
    """Each location owns what is nearest to it, within its own `reach`."""
    farthest = reach.max()
    low, high = coordinates.min(axis=0) - 2 * farthest, coordinates.max(axis=0) + 2 * farthest
    step = max(spacing / _CELLS_PER_SPACING, float(np.sqrt(np.prod(high - low) / _MAX_CELLS)))
    xs, ys = (np.arange(low[axis] - step, high[axis] + 2 * step, step) for axis in (0, 1))
    cells, tree = np.stack(np.meshgrid(xs, ys), axis=-1), KDTree(coordinates)
    distances, nearest = tree.query(cells, distance_upper_bound=max(farthest, step), workers=threads())
    bare = distances >= np.maximum(np.append(reach, 0)[nearest], step)
    if smallest_hole:
        gaps = ndimage.label(bare := ndimage.binary_opening(bare, iterations=2, border_value=1))[0]
        bare &= np.bincount(gaps.ravel())[gaps] * step**2 > smallest_hole * spacing**2
    owner = np.where(bare, -1, np.append(labels, -1)[nearest])

    def outline(label: int) -> list[list[Array]]:
        inside = ndimage.gaussian_filter((owner == label).astype(np.float32), 0.2 * spacing / step)
        points, offsets = contour_generator(xs, ys, inside, fill_type=FillType.OuterOffset).filled(0.5, 2)  # type: ignore[misc]
        return [np.split(p, o[1:-1]) for p, o in zip(points, offsets, strict=True)]  # type: ignore[arg-type,index]

    present = np.flatnonzero(np.bincount(labels[labels >= 0])).tolist()
    return dict(zip(present, each(outline, present), strict=True))
