import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import regionwise as rw
from regionwise.modalities import SPECTRA
from regionwise.regions import gmm, kmeans, sasa
from regionwise.regions.base import Tissue
from regionwise.simulate.slides import square_lattice

TRUTH = np.arange(900) // 450


def plain(points):
    return Tissue(points, square_lattice(30, 30), SPECTRA, reduction="none")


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
    assert gmm.detect(plain(points), n_regions=2).metadata["covariance"] == model


def test_correlation_ignores_scale_and_places_constant_spectra():
    rng = np.random.default_rng(0)
    spectra = (rng.random((2, 20))[TRUTH] + rng.normal(0, 0.05, (900, 20))) * rng.lognormal(0, 2, (900, 1))
    spectra[0] = 7
    labels = kmeans.detect_by_correlation(plain(spectra), n_regions=2).labels
    assert adjusted_rand_score(labels[1:], TRUTH[1:]) == 1
    assert labels[0] == labels[-1]


@pytest.mark.parametrize("radius", [1, 2])
def test_sasa_smooths_noise_and_keeps_an_edge_sharper_than_a_gaussian_filter_does(radius):
    truth = np.repeat(TRUTH[:, None] * 1.0, 8, axis=1)
    noisy = truth + np.random.default_rng(0).normal(0, 0.1, truth.shape)
    adaptive = sasa.adaptive_mean(noisy, square_lattice(30, 30), radius)
    plain = ndimage.gaussian_filter(noisy.reshape(30, 30, 8), (2 * radius + 1) / 4, radius=radius, axes=(0, 1))
    edge, inside = slice(420, 480), slice(90, 330)
    assert np.abs(adaptive - truth)[edge].mean() < 0.5 * np.abs(plain.reshape(900, 8) - truth)[edge].mean()
    assert np.std((adaptive - truth)[inside]) < 0.08
    np.testing.assert_allclose(sasa.adaptive_mean(np.ones((900, 3)), square_lattice(30, 30), radius), 1)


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
