import numpy as np
import pytest
from scipy import sparse

from regionwise.denoise import baselines, knn_smoothing
from regionwise.denoise.base import Slide
from regionwise.simulate.slides import square_lattice


def test_spknn_averages_the_eight_neighbours_with_their_zeros():
    counts = sparse.csr_matrix(np.array([[8, 0, 8, 0, 0, 0, 8, 0, 8]], np.float32).T)
    values = baselines.spatial_neighbours(Slide(counts, np.full(9, 1e6), square_lattice(3, 3), None)).cpm()
    assert values[[0, 1, 4], 0].tolist() == pytest.approx([8, 16 / 5, 4])


def test_knn_smoothing_pools_each_spot_with_its_own_kind():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.repeat([[50, 5, 9], [5, 50, 9]], 5, axis=0)).astype(np.float32)
    values = knn_smoothing.denoise(Slide(sparse.csr_matrix(counts), counts.sum(axis=1), None, None)).cpm()
    np.testing.assert_allclose(values[0], 1e6 * counts[:5].sum(axis=0) / counts[:5].sum(), rtol=1e-5)
