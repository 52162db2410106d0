import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.decomposition import PCA

from regionwise.arrays import totals
from regionwise.reduce import pca, products


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("shape", [(50, 20), (400, 20), (30, 1200), (4, 1200)])
def test_scores_and_signs_equal_scikit_learn(shape, form):
    values = np.random.default_rng(0).gamma(1, 1, shape)
    expected = PCA(min(5, shape[0] - 1), svd_solver="full").fit_transform(values)
    np.testing.assert_allclose(pca.reduce(form(values), n_components=5), expected, atol=1e-6)


@given(st.integers(0, 99), st.sampled_from([0, 0.1, 0.9]))
def test_sparse_products_and_totals_equal_numpy(seed, density):
    rng = np.random.default_rng(seed)
    values = rng.random((30, 17)) * (rng.random((30, 17)) < density)
    matrix, right, left = sparse.csr_matrix(values), rng.random((17, 9)), rng.random((30, 9))
    np.testing.assert_allclose(products.times(matrix, right), values @ right)
    np.testing.assert_allclose(products.transposed_times(matrix, left), values.T @ left)
    for axis in (0, 1):
        np.testing.assert_allclose(totals(matrix, axis), values.sum(axis=axis))
