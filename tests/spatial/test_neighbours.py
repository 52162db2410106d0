import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from regionwise.simulate.slides import hexagonal_lattice, square_lattice
from regionwise.spatial.neighbours import Lattice, find_lattice, neighbour_graph
from regionwise.spatial.outlines import region_outlines
from regionwise.spatial.tiles import in_windows

SQUARE = square_lattice(12, 12)
LATTICES = {
    "hexagonal": (hexagonal_lattice(12, 12), 1.1),
    "square": (SQUARE, 1.5),
    "checkerboard": (SQUARE[SQUARE.sum(axis=1) % 2 == 0], 2.1),
}


@given(st.sampled_from(list(LATTICES)), st.floats(0, 6.3), st.floats(-4, 4), st.integers(0, 99))
def test_neighbours_survive_rotation_unit_jitter_and_holes(name, angle, log_unit, seed):
    rng = np.random.default_rng(seed)
    points, reach = LATTICES[name]
    points = points[rng.random(len(points)) > 0.15]
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    moved = (points + rng.uniform(-0.05, 0.05, points.shape)) @ rotation * 10**log_unit
    distances = cdist(points, points)
    np.testing.assert_array_equal(neighbour_graph(moved).toarray(), (distances > 0) & (distances < reach))


def test_scattered_cells_get_their_six_nearest():
    points = np.random.default_rng(0).random((300, 2))
    assert find_lattice(points).kind == "scattered"
    nearest = np.argsort(cdist(points, points), axis=1)[:, 1:7]
    assert np.take_along_axis(neighbour_graph(points).toarray(), nearest, axis=1).mean() > 0.998


def cores():
    """Two discs, of which one is four times looser, with a stray cell between them."""
    rng = np.random.default_rng(0)
    dense, loose = (np.sqrt(rng.random(n)) * np.exp(2j * np.pi * rng.random(n)) for n in (4000, 1000))
    points = np.concatenate([dense, loose + 2.8, [1.4]])
    return np.column_stack([points.real, points.imag])


def test_no_edge_crosses_the_space_between_cores():
    parts = connected_components(neighbour_graph(cores()))[1]
    assert [len(set(part)) for part in (parts[:4000], parts[4000:-1], parts)] == [1, 1, 3]


def test_outlines_of_cells_follow_the_tissue():
    polygons = region_outlines(cores(), np.zeros(5001, int))[0]
    assert [len(rings) for rings in polygons] == [1, 1, 1]
    areas = sorted(shapely.Polygon(rings[0]).area for rings in polygons)
    np.testing.assert_allclose(areas[1:], np.pi, rtol=0.15)


def test_a_large_lattice_is_told_from_a_few_windows():
    points = square_lattice(600, 600) @ [[0.8, 0.6], [-0.6, 0.8]] * 7
    assert len(in_windows(points)) < len(points) / 2
    assert find_lattice(points) == Lattice("square", pytest.approx(7))


@pytest.mark.parametrize("points", [SQUARE * [1, 2], square_lattice(9, 1), square_lattice(2, 1), SQUARE[:1]])
def test_oblong_and_tiny_grids_stay_connected(points):
    assert connected_components(neighbour_graph(points))[0] == 1


def test_outlines_enclose_their_own_spots_and_keep_holes():
    labels = (np.abs(SQUARE - 5.5).max(axis=1) < 2).astype(int)
    outlines = region_outlines(SQUARE, labels)
    [(outer, hole)], [(inner,)] = outlines[0], outlines[1]
    assert Path(outer).contains_points(SQUARE).all()
    np.testing.assert_array_equal(Path(hole).contains_points(SQUARE), labels == 1)
    np.testing.assert_array_equal(Path(inner).contains_points(SQUARE), labels == 1)
