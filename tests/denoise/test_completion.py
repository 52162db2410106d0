import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import regionwise as rw
from regionwise.denoise import mist
from regionwise.denoise.base import Slide
from regionwise.denoise.shrinkage import Shrinker, corrected_projector
from regionwise.studies.mist.solver_speed import complete_by_svd


def low_rank(shape, seed=0, unit=100.0):
    rng = np.random.default_rng(seed)
    truth = unit * rng.gamma(2, 1, (shape[0], 2)) @ rng.gamma(2, 1, (2, shape[1]))
    return truth, truth * (rng.random(shape) > 0.25)


@pytest.mark.parametrize("threshold", [0.01, 15.0, 26.0, 100.0])
def test_shrinkage_equals_the_svd(threshold):
    matrix = np.random.default_rng(0).normal(size=(600, 15)).astype(np.float32)
    left, singular, right = np.linalg.svd(matrix, full_matrices=False)
    expected = left * np.maximum(singular - threshold, 0) @ right
    shrunken = np.vstack([block for _, block in Shrinker().shrink(matrix, threshold)])
    np.testing.assert_allclose(shrunken, expected, atol=1e-4)


def test_a_corrected_projector_is_far_nearer_than_an_old_one():
    rng = np.random.default_rng(0)
    before = (rng.normal(size=(80, 20)) * np.geomspace(1e-3, 10, 20)).astype(np.float32)
    after = before * rng.normal(1, 0.02, before.shape).astype(np.float32)
    (_, old_singular, old), (_, singular, new) = (np.linalg.svd(m.astype(float)) for m in (before, after))
    stale, exact = (v.T * np.maximum(1 - 0.1 / s, 0) @ v for v, s in ((old, old_singular), (new, singular)))
    corrected = corrected_projector(after, old.T.astype(np.float32), 0.1)
    assert np.linalg.norm(corrected - exact) < 0.1 * np.linalg.norm(stale - exact)


@given(st.integers(10, 40), st.integers(10, 40), st.integers(0, 99), st.sampled_from([1e-3, 1.0, 1e3]))
def test_equals_the_float64_iteration_and_keeps_observed_values(rows, columns, seed, unit):
    _, observed = low_rank((rows, columns), seed, unit)
    completed = rw.complete_matrix(observed)
    np.testing.assert_array_equal(completed[observed > 0], observed[observed > 0])
    np.testing.assert_allclose(completed, complete_by_svd(observed), atol=0.01 * observed.max())
    assert completed.min() >= 0


def test_a_low_rank_matrix_is_recovered():
    truth, observed = low_rank((80, 120))
    assert np.linalg.norm(rw.complete_matrix(observed) - truth) < 0.02 * np.linalg.norm(truth)


def test_precision_holds_when_a_few_genes_dominate(data):
    cpm = rw.preprocess(rw.read(data / "visium_mouse_brain/Visium_Cortex_varnorm.csv.gz")).layers["cpm"]
    cpm = cpm[:250].toarray()
    fast, slow = (np.log2(solve(cpm)[cpm == 0] + 1) for solve in (rw.complete_matrix, complete_by_svd))
    assert np.corrcoef(fast, slow)[0, 1] > 0.9999


@pytest.mark.parametrize("bad", [[[-1.0, 1]], [[np.nan, 1]], [1.0, 2]])
def test_bad_arrays_are_refused(bad):
    with pytest.raises(rw.InputError, match="non-negative"):
        rw.complete_matrix(bad)


def test_mini_batches_use_each_spot_as_often_as_the_paper_says():
    labels = np.repeat([0, 1, 2, -1], [9, 8, 7, 3])
    batches = list(mist.mini_batches(labels, 5, seed=0))
    owned, guests = (np.bincount(np.concatenate(part), minlength=27) for part in zip(*batches, strict=True))
    np.testing.assert_array_equal(owned, np.where(labels >= 0, 5, 3))
    np.testing.assert_array_equal(guests, np.where(labels >= 0, 2, 0))


@pytest.mark.parametrize("sizes", [(20, 15, 5), (20, 20, 0), (40, 0, 0), (0, 0, 40)])
def test_any_regions_and_any_threads_give_a_good_estimate(sizes):
    truth, observed = low_rank((40, 60))
    slide = Slide(sparse.csr_matrix(observed), np.full(40, 1e6), None, lambda: np.repeat([0, 1, -1], sizes))
    one, two = (mist.denoise(slide, threads=threads).cpm() for threads in (1, 2))
    np.testing.assert_array_equal(one, two)
    assert np.corrcoef(one[observed == 0], truth[observed == 0])[0, 1] > 0.97


def test_precision_holds_for_many_genes_on_few_spots(data):
    cpm = rw.preprocess(rw.read(data / "melanoma/raw.csv")).layers["cpm"][:60].toarray()
    fast, slow = (np.log2(solve(cpm)[cpm == 0] + 1) for solve in (rw.complete_matrix, complete_by_svd))
    assert np.corrcoef(fast, slow)[0, 1] > 0.9999
