import numpy as np
import pytest
from scipy import stats

from regionwise.core.errors import InputError
from regionwise.simulate.fields import gaussian_field
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.covariance import Covariance
from regionwise.spatial.variogram import experimental_variogram, fit_variogram
from regionwise.studies.msi import distributions
from regionwise.studies.msi.scenarios import MEAN_SCENARIOS, Scenario, scenarios
from regionwise.studies.msi.strips import Design, simulate_strips


def fit_along(coordinates, values, direction, step=1.0):
    return fit_variogram(experimental_variogram(coordinates, values, step * np.arange(0.5, 25), direction))


def test_normal_strips_give_back_their_range_and_sill_on_both_axes():
    images = [simulate_strips(Scenario(2, 3, "normal", "VarMod_0"), replicate) for replicate in range(30)]
    values = np.hstack([image.values[:, :10] for image in images])
    for cluster, (reach, sill) in enumerate([(20, 0.1), (10, 0.3)]):
        strip = images[0].labels == cluster
        for direction, expected in ((0, reach), (90, reach / 2)):
            fit = fit_along(images[0].coordinates[strip], values[strip], direction)
            assert (fit.range, fit.sill) == pytest.approx((expected, sill), rel=0.1)


def test_circulant_fields_are_anisotropic_along_a_true_diagonal():
    values = gaussian_field(40, 40, Covariance(16, 2, angle=45, ratio=0.5), np.random.default_rng(0), n=150)
    for direction, expected in ((45, 16), (135, 8)):
        fit = fit_along(square_lattice(40, 40), values, direction, 2**0.5)
        assert (fit.range, fit.sill) == pytest.approx((expected, 2), rel=0.1)


def test_fleishman_draws_have_the_requested_moments():
    # Vale and Maurelli (1983) give these coefficients for a skewness of 2 and a kurtosis of 7.
    assert distributions.fleishman_coefficients(2, 7) == pytest.approx((0.76159, 0.26002, 0.05307), abs=1e-4)
    draws = distributions.draw("non_normal", (2_000_000, 1), np.random.default_rng(0), 1, 3).ravel()
    assert stats.describe(draws)[2:] == pytest.approx((0, 1, 1, 3), rel=0.04, abs=0.01)
    with pytest.raises(InputError, match="cannot give"):
        distributions.fleishman_coefficients(3, 0)


def test_bimodal_draws_have_the_mixtures_moments():
    draws = distributions.draw("bimodal", (400_000, 1), np.random.default_rng(0))
    assert (draws.mean(), draws.var()) == pytest.approx((0.8, 0.2 + 0.8 * 1.04 - 0.64), abs=0.005)


def test_shifts_correlations_and_unstructured_variables():
    assert len(scenarios(2, list(MEAN_SCENARIOS))) == 84
    white = {"design": Design(side=120), "spatial_step": lambda draws, *_: draws}
    image = simulate_strips(Scenario(2, 1, "normal", "VarMod_5_5_addnoise"), **white)
    first, second = image.values[image.labels == 0], image.values[image.labels == 1]
    np.testing.assert_allclose(
        first.mean(axis=0) - second.mean(axis=0), np.repeat([0.5, -0.5, 0], [5, 5, 90]), atol=0.07
    )
    correlation = np.corrcoef(first.T) - np.eye(100)
    assert 0.36 < correlation[:95, :95][np.triu_indices(95, 1)].min() < correlation.max() < 0.73
    assert np.abs(correlation[95:]).max() < 0.06
