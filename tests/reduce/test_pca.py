import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from regionwise.reduce import pca, sketch


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("shape", [(50, 20), (400, 20), (30, 1200), (4, 1200)])
def test_scores_and_signs_equal_scikit_learn(shape, form):
    values = np.random.default_rng(0).gamma(1, 1, shape)
    expected = PCA(min(5, shape[0] - 1), svd_solver="full").fit_transform(values)
    np.testing.assert_allclose(pca.reduce(form(values), n_components=5), expected, atol=1e-6)


@pytest.mark.parametrize("shape", [(300, 50), (300, 2000), (12, 2000)])
def test_the_sketch_finds_the_exact_leading_components(shape):
    rng = np.random.default_rng(0)
    values = rng.poisson(rng.gamma(1, [2, 1, 0.5], (shape[0], 3)) @ rng.gamma(0.3, 1, (3, shape[1]))).astype(np.float32)
    scores, _ = sketch.principal_components(sparse.csr_matrix(values), 20, seed=0)
    expected = PCA(3, svd_solver="full").fit_transform(values)
    np.testing.assert_allclose(np.abs(scores[:, :3]), np.abs(expected), atol=0.05)
    assert scores.shape[1] == min(20, shape[0] - 1)
