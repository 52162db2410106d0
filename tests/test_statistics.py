import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from regionwise.statistics import benjamini_hochberg, hypergeometric_tail, robust_deviation


@given(st.integers(0, 999))
def test_they_equal_scipys(seed):
    values = np.random.default_rng(seed).random((9, 30)).round(2) ** 3
    np.testing.assert_allclose(benjamini_hochberg(values), stats.false_discovery_control(values, axis=1))
    assert robust_deviation(values[0]) == pytest.approx(stats.median_abs_deviation(values[0], scale="normal"))


def test_the_hypergeometric_tail_is_scipys():
    hits, marked = np.array([0, 1, 3, 8, 5]), np.array([4, 10, 3, 40, 395])
    expected = stats.hypergeom.sf(hits - 1, 400, marked, 8)
    np.testing.assert_allclose(hypergeometric_tail(hits, 400, marked, 8), expected, rtol=1e-9)
