import numpy as np
import pytest
from anndata import AnnData
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, sparse

import regionwise as rw
from regionwise.core.arrays import subset
from regionwise.io.imzml_writer import write_imzml
from regionwise.prepare import peaks
from regionwise.prepare.median_filter import median_filter
from regionwise.simulate.slides import square_lattice
from regionwise.simulate.spectra import MATRIX_MZ, simulate_image
from regionwise.spatial.neighbours import neighbour_graph


@given(st.integers(0, 99))
def test_the_median_filter_equals_scipy_and_subsets_equal_numpy(seed):
    rng = np.random.default_rng(seed)
    cube = (rng.random((5, 6, 4)) * (rng.random((5, 6, 4)) > 0.4)).astype(np.float32)
    expected = ndimage.generic_filter(cube, np.nanmedian, (3, 3, 1), mode="constant", cval=np.nan)
    values = sparse.csr_matrix(cube.reshape(30, 4))
    np.testing.assert_allclose(
        median_filter(values, neighbour_graph(square_lattice(5, 6))).toarray(), expected.reshape(30, 4), rtol=1e-6
    )
    rows, columns = rng.random(30) > 0.3, rng.random(4) > 0.3
    np.testing.assert_array_equal(subset(values, rows, columns).toarray(), values.toarray()[rows][:, columns])


def test_only_profiles_are_searched_for_maxima():
    mz = np.arange(400, 402, 0.01)
    spectrum = mz, 100 * np.exp(-(((mz - 401) / 0.03) ** 2)) + np.random.default_rng(0).uniform(1, 2, 200)
    [(found, _)] = peaks.pick_peaks([spectrum], is_profile=True, window=5, min_snr=6)
    assert found == pytest.approx([401])
    assert len(next(peaks.pick_peaks([spectrum], is_profile=False))[0]) == 200


def test_alignment_joins_a_peak_that_a_bin_edge_splits():
    rng = np.random.default_rng(0)
    spectra = [(np.array([500.0, 500.06]) * rng.normal(1, 1e-5, 2), np.float32([1, 2])) for _ in range(100)]
    values, mz = peaks.peak_matrix(spectra, peaks.aligned_peaks(spectra, 50))
    np.testing.assert_array_equal(values.toarray(), [[1, 2]] * 100)
    assert mz == pytest.approx([500, 500.06], abs=0.002)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    path = tmp_path_factory.mktemp("msi") / "a.imzML"
    pixels, labels, spectra = simulate_image(30, 40)
    write_imzml(path, pixels, spectra)
    return rw.read(path), labels


@pytest.mark.parametrize("by_ion", [False, True])
def test_the_mask_and_the_matrix_peaks_are_found(image, by_ion):
    raw, labels = image
    ion = float(raw.var_names[np.flatnonzero(raw.X.getnnz(axis=0) == (labels >= 0).sum())[0]])
    adata = rw.preprocess(raw, mask=ion if by_ion else "auto")
    assert np.mean(raw.obs_names.isin(adata.obs_names) == (labels >= 0)) > 0.99
    assert adata.n_vars == 60
    assert adata.uns["regionwise"]["qc"]["matrix_peaks"].astype(float) == pytest.approx(MATRIX_MZ, abs=0.01)
    np.testing.assert_allclose(adata.layers["cpm"].sum(axis=1), 1e6, rtol=1e-5)


def test_an_image_that_is_all_tissue_loses_nothing(image):
    raw, labels = image
    assert rw.preprocess(raw[labels >= 0].copy()).shape == ((labels >= 0).sum(), 66)


def test_a_dim_outer_layer_with_its_own_ions_is_tissue():
    grid = square_lattice(30, 30)
    inner = np.abs(grid - 14.5).max(axis=1) < 10
    levels = np.where(inner[:, None], np.repeat([100, 1], [12, 8]), np.repeat([1, 30], [12, 8]))
    adata = AnnData(levels * np.random.default_rng(0).lognormal(0, 0.2, (900, 20)), obsm={"spatial": grid})
    adata.uns["regionwise"] = {"modality": "msi"}
    assert rw.preprocess(adata).shape == (900, 20)
