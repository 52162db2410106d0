import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import regionwise as rw
from regionwise.regions import gmm, kmeans, sasa
from regionwise.regions.base import Tissue
from regionwise.simulate.slides import square_lattice

TRUTH = np.arange(900) // 450


def plain(points):
    return Tissue(points, square_lattice(30, 30), is_counts=False, reduction="none")


def mixture(model):
    rng = np.random.default_rng(0)
    shapes = {
        "spherical": [np.eye(4), 2 * np.eye(4)],
        "diag": [np.diag([1, 3, 1, 1]), np.diag([3, 1, 1, 1])],
        "tied": [np.tri(4)] * 2,
        "full": [np.tri(4), np.tri(4).T],
    }
    return np.vstack([rng.normal(size=(450, 4)) @ shape + 7 * i for i, shape in enumerate(shapes[model])])


@pytest.mark.parametrize("model", gmm.MODELS)
def test_the_mixture_equals_scikit_learn_and_bic_finds_the_model(model):
    points = gmm.standardised(mixture(model))
    reference = GaussianMixture(2, covariance_type=model, reg_covar=gmm.RIDGE, random_state=0).fit(points)
    fit = gmm.fit_mixture(points.astype(np.float32), kmeans.euclidean(points, 2, 0), 2, model)
    assert fit.bic == pytest.approx(reference.bic(points), abs=1)
    assert adjusted_rand_score(fit.labels, reference.predict(points)) > 0.99
    assert gmm.detect(plain(points), n_regions=2).facts["covariance"] == model


def test_correlation_ignores_scale_and_places_constant_spectra():
    rng = np.random.default_rng(0)
    spectra = (rng.random((2, 20))[TRUTH] + rng.normal(0, 0.05, (900, 20))) * rng.lognormal(0, 2, (900, 1))
    spectra[0] = 7
    labels = kmeans.detect_by_correlation(plain(spectra), n_regions=2).labels
    assert adjusted_rand_score(labels[1:], TRUTH[1:]) == 1
    assert labels[0] == labels[-1]


@pytest.mark.parametrize("radius", [1, 2])
def test_sasa_weights_equal_the_formula(radius):
    grid, spectra = square_lattice(6, 7), np.random.default_rng(0).random((42, 3))
    smoothed = sasa.adaptive_mean(spectra, grid, radius)
    for i in range(42):
        window = np.abs(grid - grid[i]).max(axis=1) <= radius
        space, gaps = (np.linalg.norm(a[window] - a[i], axis=1) for a in (grid, spectra))
        weights = np.exp(-(space**2) / (2 * ((2 * radius + 1) / 4) ** 2) - gaps**2 / (2 * (gaps.max() / 2) ** 2))
        np.testing.assert_allclose(smoothed[i], np.average(spectra[window], axis=0, weights=weights))
    np.testing.assert_allclose(sasa.adaptive_mean(np.ones((42, 3)), grid, radius), 1)


def test_fastmap_keeps_the_distances_of_flat_data():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(50, 3)) @ rng.normal(size=(3, 20))
    np.testing.assert_allclose(pdist(sasa.fastmap(points, 3)), pdist(points))


@pytest.mark.parametrize("method", ["gmm", "kmeans", "kmeans_correlation", "sasa"])
def test_the_first_authors_simulation_splits_in_two(data, method):
    adata = rw.preprocess(rw.read(data / "msi_author_simulation/crop.csv.gz", modality="msi"))
    rw.detect_regions(adata, method, n_regions=2)
    assert adata.n_obs == 1640
    assert adjusted_rand_score(adata.obs["region"], adata.obsm["spatial"][:, 1] > 40.5) >= 0.9
