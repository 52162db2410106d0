from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regionwise.core.arrays import unit_rows
from regionwise.regions.base import by_size
from regionwise.regions.mist import score, search_thresholds
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.neighbours import neighbour_graph

GRID = square_lattice(12, 12)
GRAPH = neighbour_graph(GRID)
RNG = np.random.default_rng(0)


@given(st.integers(0, 999), st.integers(1, 4))
def test_equation_1_equals_the_pairwise_definition(seed, n_regions):
    components = np.random.default_rng(seed).normal(size=(40, 6))
    labels = np.arange(40) % (n_regions + 1) - 1
    similarity, members = np.corrcoef(components), [labels == r for r in range(n_regions)]
    within = np.mean([similarity[np.ix_(m, m)][~np.eye(m.sum(), dtype=bool)].mean() for m in members])
    between = np.mean([similarity[np.ix_(a, b)].mean() for a, b in combinations(members, 2)] or [0])
    expected = within - between + 0.1 * (labels >= 0).mean()
    assert score(unit_rows(components), labels, 0.1)["objective"] == pytest.approx(expected)


def test_two_halves_are_found_with_no_isolated_spot():
    half = (GRID[:, 0] > 4).astype(int)
    found = search_thresholds(RNG.normal(size=(2, 30))[half] + RNG.normal(0, 0.1, (144, 30)), GRAPH)
    np.testing.assert_array_equal(by_size(found.labels), 1 - half)


def test_one_region_and_no_region_are_results():
    assert set(search_thresholds(np.tile(np.arange(30.0), (144, 1)), GRAPH).labels) == {0}
    nothing = search_thresholds(RNG.normal(size=(144, 3000)), GRAPH)
    assert set(nothing.labels) == {-1}
    assert "No threshold" in nothing.metadata["note"]


def test_an_unreachable_coverage_floor_is_reported():
    components = RNG.normal(size=(144, 3000))
    for edge in (GRID[:, 0] < 2, GRID[:, 0] > 9):
        components[edge] = RNG.normal(size=3000)
    found = search_thresholds(components, GRAPH)
    assert np.bincount(found.labels + 1).tolist() == [96, 24, 24]
    assert "highest coverage" in found.metadata["note"]
