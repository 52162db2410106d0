import numpy as np
import pytest
from scipy import linalg, ndimage, sparse

from regionwise.reduce import mnf, spca, tsne
from regionwise.simulate.fields import gaussian_field
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.covariance import Covariance

GRID = square_lattice(20, 20)


def image(channels, noise=0.3):
    rng = np.random.default_rng(0)
    fields = gaussian_field(20, 20, Covariance(10, model="gaussian"), rng, 3)
    return fields, 20 + fields @ rng.normal(size=(3, channels)) + rng.normal(0, noise, (400, channels))


def neighbour_mean(values, kernel):
    cube, kernel = values.reshape(20, 20, -1), np.array(kernel, float)[..., None]
    sums, counts = (ndimage.convolve(part, kernel, mode="constant") for part in (cube, np.ones_like(cube)))
    return (sums / counts).reshape(400, -1)


def assert_equal_up_to_sign(ours, expected):
    np.testing.assert_allclose(ours * np.sign((ours * expected).sum(axis=0)), expected, atol=1e-3)


def test_mnf_solves_the_generalised_eigenproblem_on_channels_above_the_noise():
    values = image(12, noise=0.1)[1]
    noise = values - neighbour_mean(values, [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    vectors = linalg.eigh(np.cov(values.T), np.cov(noise.T))[1][:, :-4:-1]
    with_white_channel = np.column_stack([values, np.random.default_rng(1).normal(size=400)])
    assert_equal_up_to_sign(
        mnf.reduce(with_white_channel, GRID, n_components=3), (values - values.mean(axis=0)) @ vectors
    )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("channels", [30, 3000])
def test_mnf_finds_the_fields_after_normalisation_and_with_more_channels_than_pixels(channels, form):
    fields, values = image(channels)
    normalised = (1e6 * values / values.sum(axis=1, keepdims=True)).astype(np.float32)
    scores = np.column_stack([np.ones(400), mnf.reduce(form(normalised), GRID)])
    assert (np.linalg.lstsq(scores, fields)[1] / (400 * fields.var(axis=0))).max() < 0.05


@pytest.mark.parametrize("channels", [12, 300])
def test_spca_equals_its_definition(channels):
    values = image(channels)[1]
    centred = values - values.mean(axis=0)
    lagged = centred.T @ neighbour_mean(centred, [[1, 1, 1], [1, 0, 1], [1, 1, 1]])
    expected = centred @ linalg.eigh(lagged + lagged.T)[1][:, :-4:-1]
    assert_equal_up_to_sign(spca.reduce(values, GRID, n_components=3), expected)


def test_tsne_gives_equal_rows_one_place():
    points = tsne.reduce(np.tile(image(8)[1][:30], (2, 1)))
    np.testing.assert_array_equal(points[:30], points[30:])
    assert len(np.unique(points, axis=0)) == 30
