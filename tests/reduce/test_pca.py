import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from regionwise.reduce import pca


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("shape", [(50, 20), (400, 20), (30, 1200), (4, 1200)])
def test_scores_and_signs_equal_scikit_learn(shape, form):
    values = np.random.default_rng(0).gamma(1, 1, shape)
    expected = PCA(min(5, shape[0] - 1), svd_solver="full").fit_transform(values)
    np.testing.assert_allclose(pca.reduce(form(values), n_components=5), expected, atol=1e-6)
