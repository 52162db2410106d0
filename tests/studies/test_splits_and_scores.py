import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.metrics import mean_poisson_deviance

from regionwise.prepare.thinning import thin
from regionwise.studies.benchmarks.holdout import holdout_folds
from regionwise.studies.benchmarks.scores import spearman_matrix, thinning_deviance


def counts(seed):
    return sparse.csr_matrix(np.random.default_rng(seed).poisson(3, (40, 12)).astype(np.float32))


@given(st.integers(0, 99))
def test_each_gene_is_split_evenly(seed):
    matrix = counts(seed)
    folds = holdout_folds(matrix, 5, np.random.default_rng(seed))
    for gene in range(12):
        assert np.ptp(np.bincount(folds[matrix.indices == gene], minlength=5)) <= 1


@given(st.integers(0, 99))
def test_thinning_keeps_every_molecule_and_the_deviance_equals_scikit_learn(seed):
    rng, matrix = np.random.default_rng(seed), counts(seed)
    train, test = thin(matrix, 0.5, rng)
    np.testing.assert_array_equal((train + test).toarray(), counts(seed).toarray())
    estimate, held = rng.random(matrix.shape), test.toarray()
    shares = 0.99 * estimate / estimate.sum(axis=1, keepdims=True) + 0.01 * train.toarray().sum(axis=0) / train.sum()
    expected = mean_poisson_deviance(held.ravel(), (shares * held.sum(axis=1, keepdims=True)).ravel()) / held.mean()
    assert thinning_deviance(estimate, train, test) == pytest.approx(expected, rel=1e-5)


def test_spearman_equals_scipy():
    values = counts(0).toarray()
    np.testing.assert_allclose(spearman_matrix(values), stats.spearmanr(values).statistic, atol=1e-6)
