import gstools
import numpy as np
import pandas as pd
import pytest

from regionwise.spatial.covariance import CORRELATIONS, Covariance
from regionwise.spatial.variogram import experimental_variogram, fit_variogram

RNG = np.random.default_rng(0)
POINTS, VALUES, EDGES = RNG.random((300, 2)) * 30, RNG.normal(size=300), np.arange(0.0, 13, 2)


@pytest.mark.parametrize("direction", [None, 0, 60])
def test_the_estimator_equals_gstools(direction):
    options = {} if direction is None else {"angles": np.radians(direction), "angles_tol": np.radians(20)}
    _, semivariance, pairs = gstools.vario_estimate(POINTS.T, VALUES, EDGES, return_counts=True, **options)
    ours = experimental_variogram(POINTS, VALUES, EDGES, direction, 20)
    np.testing.assert_allclose(ours["semivariance"], semivariance)
    np.testing.assert_array_equal(ours["pairs"], pairs)


@pytest.mark.parametrize(
    ("model", "reference", "rescale"),
    [
        ("spherical", gstools.Spherical, 1),
        ("exponential", gstools.Exponential, 3),
        ("gaussian", gstools.Gaussian, 3**0.5),
    ],
)
def test_anisotropic_models_equal_gstools(model, reference, rescale):
    ours = Covariance(20, sill=0.3, nugget=0.1, model=model, angle=30, ratio=0.5)
    theirs = reference(dim=2, var=0.2, nugget=0.1, len_scale=20, rescale=rescale, anis=0.5, angles=np.radians(30))
    lags = POINTS - 15
    np.testing.assert_allclose(ours.semivariance(np.hypot(*ours.isotropic(lags).T)), theirs.vario_spatial(lags.T))


@pytest.mark.parametrize("model", CORRELATIONS)
def test_the_fit_recovers_nugget_sill_and_range(model):
    distance = np.arange(1.0, 25)
    exact = pd.DataFrame(
        {"distance": distance, "pairs": 100, "semivariance": Covariance(12, 3, 1, model).semivariance(distance)}
    )
    fit = fit_variogram(exact, model)
    assert (fit.range, fit.sill, fit.nugget) == pytest.approx((12, 3, 1), rel=1e-3)
