import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

from regionwise.simulate.slides import hexagonal_lattice
from regionwise.spatial.autocorrelation import robust_moran_z
from regionwise.spatial.neighbours import neighbour_graph
from regionwise.spatial.smoothing import cross_validated_strength, laplacian, smooth

LATTICE = hexagonal_lattice(25, 25)
GRAPH = neighbour_graph(LATTICE)
NOISE = np.random.default_rng(0).normal(size=(625, 400))


@pytest.mark.parametrize("strength", [0, 0.05, 1, 16])
def test_smoothing_equals_a_direct_solve(strength):
    expected = spsolve((sparse.identity(625) + strength * laplacian(GRAPH)).tocsc(), NOISE[:, :3])
    np.testing.assert_allclose(smooth(laplacian(GRAPH), NOISE[:, :3], strength), expected, atol=0.01)


def test_noisier_values_are_smoothed_more():
    wave = np.sin(LATTICE / 2)
    clean, noisy = (cross_validated_strength(laplacian(GRAPH), wave + level * NOISE[:, :2], 0) for level in (0.05, 2))
    assert clean < 0.1 < 0.5 <= noisy


def test_morans_z_is_standard_normal_on_noise():
    z = robust_moran_z(GRAPH, NOISE)
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.2)
