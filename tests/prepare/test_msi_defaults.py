"""With default settings, preprocessing neither invents nor erases anatomy."""

import numpy as np
import pytest
from helpers import as_image
from PIL import Image
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.io.imzml_writer import write_imzml
from regionwise.simulate.slides import square_lattice

SIDE = 36
PIXELS = square_lattice(SIDE, SIDE).astype(int) + 1
X, Y = PIXELS.T
RUN = np.linspace(0, 1, len(PIXELS))


def masses(n):
    return 400 + 2.5 * np.arange(n) + np.random.default_rng(n).uniform(0, 1, n).round(1)  # on the edges of bins


def analysed(folder, levels, mz, scatter=2.0, error=0 * RUN, noise_peaks=20):
    """`levels` is pixels x ions. `scatter` and each pixel's `error` are in ppm."""
    rng = np.random.default_rng(0)

    def spectrum(level, shift):
        heights = np.append(level, np.full(noise_peaks, 5))
        heights = heights * rng.lognormal(0, 0.25, len(heights)) * rng.lognormal(0, 0.2)
        found = np.append(mz, rng.uniform(400, 900, noise_peaks)) * (
            1 + 1e-6 * rng.normal(shift, scatter, len(heights))
        )
        return found[heights > 0], heights[heights > 0].astype(np.float32)

    write_imzml(folder / "a.imzML", PIXELS, map(spectrum, levels, error))
    adata = rw.preprocess(rw.read(folder / "a.imzML"))
    rw.detect_regions(adata)
    return adata


def agreement(adata, truth):
    return adjusted_rand_score(truth, adata.obs["region"]) if adata.n_obs == len(truth) else 0


@pytest.mark.parametrize(
    ("scatter", "error"),
    [(1, 5 * RUN), (0, 5 * RUN), (2, 60 * RUN), (0.5, 15 * (RUN > 0.5)), (15, 30 * RUN), (1, 20 * X / SIDE)],
    ids=["drift", "no scatter", "far", "jump", "time of flight", "tilted"],
)
def test_drift_makes_no_regions(tmp_path, scatter, error):
    levels = np.tile(np.random.default_rng(1).lognormal(5, 1, 200), (len(PIXELS), 1))
    adata = analysed(tmp_path, levels, masses(200), scatter, error)
    assert (adata.shape, adata.obs["region"].nunique()) == ((len(PIXELS), 200), 1)
    assert adata.X.nnz > 0.999 * levels.size


@pytest.mark.parametrize("shared", [0, 50])
@pytest.mark.parametrize("side", [X, Y], ids=["left and right", "early and late"])
def test_ions_a_few_hundredths_apart_tell_two_halves_apart(tmp_path, shared, side):
    first, half = 400.05 + 50 * np.arange(10), side > SIDE / 2
    levels = 100 * np.hstack([np.repeat(np.c_[half, ~half], 10, axis=1), np.ones((len(half), shared))])
    adata = analysed(tmp_path, levels, np.concatenate([first, first + 0.036, masses(shared) + 1.2]))
    assert agreement(adata, half) == 1
    assert adata.var_names[:2].astype(float).tolist() == pytest.approx([400.05, 400.086], abs=0.001)


@pytest.mark.parametrize("shared", [0, 30])
def test_six_bands_keep_their_own_ions(tmp_path, shared):
    band = (X - 1) // 6
    levels = 100 * np.hstack([np.eye(6)[band].repeat(10, axis=1), np.ones((len(band), shared))])
    adata = analysed(tmp_path, levels, masses(60 + shared))
    assert (adata.n_vars, agreement(adata, band)) == (60 + shared, 1)
    assert "background" not in adata.obs


def test_tissue_on_three_percent_of_the_image_is_found_with_its_ions(tmp_path):
    tissue = (abs(X - 10.5) < 3) & (abs(Y - 20.5) < 3)
    adata = analysed(tmp_path, np.where(tissue[:, None], 100, [0] * 80 + [400] * 20), masses(100))
    assert adata.obsm["spatial"].tolist() == PIXELS[tissue].tolist()
    assert adata.var_names.astype(float).tolist() == pytest.approx(masses(100)[:80], abs=0.002)


@pytest.mark.parametrize("where", [X > SIDE / 2, np.hypot(X - 18, Y - 18) > 12], ids=["half", "ring"])
@pytest.mark.parametrize(("ions", "factor"), [(40, 0.1), (40, 0), (70, 0.1), (100, 0.02)])
def test_tissue_with_less_of_many_ions_is_not_dropped(tmp_path, where, ions, factor):
    levels = 1000 * np.where(where[:, None] & (np.arange(100) < ions), factor, 1)
    adata = analysed(tmp_path, levels, masses(100))
    assert adata.shape == levels.shape
    assert ions > 50 or "background" not in adata.obs


def test_a_dim_piece_and_a_piece_with_other_ions_are_tissue(tmp_path):
    large, dim, other = np.hypot(X - 22, Y - 22) < 10, np.hypot(X - 7, Y - 7) < 3, np.hypot(X - 7, Y - 28) < 3
    levels = np.hstack([np.outer(300 * large + 10 * dim, np.ones(60)), np.outer(100 * other, np.ones(15))])
    adata = analysed(tmp_path, np.hstack([levels, np.full((len(X), 10), 500)]), masses(85))
    assert adata.obsm["spatial"].tolist() == PIXELS[large | dim | other].tolist()
    assert adata.n_vars == 75


def test_a_drifting_profile_is_one_region(tmp_path):
    rng, axis, centres = np.random.default_rng(0), np.arange(400, 430, 0.01), 400.5 + 1.003 * np.arange(29)

    def spectrum(error):
        shapes = np.exp(-0.5 * ((axis[:, None] - centres * (1 + error)) / 0.03) ** 2)
        return axis, (shapes @ rng.lognormal(5, 0.2, 29) + rng.uniform(0, 2, len(axis))).astype(np.float32)

    write_imzml(tmp_path / "a.imzML", PIXELS[:400], map(spectrum, np.linspace(0, 4e-5, 400)), profile=True)
    adata = rw.preprocess(rw.read(tmp_path / "a.imzML"))
    rw.detect_regions(adata)
    assert adata.obs["region"].nunique() == 1
    assert set((adata.X > 50).getnnz(axis=0)) == {0, 400}


@pytest.mark.parametrize(
    ("normalisation", "divisor"),
    [
        ("tic", lambda v: v.sum(axis=1)),
        ("rms", lambda v: np.linalg.norm(v, axis=1)),
        (402.1, lambda v: v[:, 2]),
        ("none", lambda v: np.ones(len(v))),
    ],
)
def test_each_normalisation(normalisation, divisor):
    values = np.random.default_rng(0).lognormal(3, 1, (64, 6))
    found = rw.preprocess(as_image(values, 8), normalisation=normalisation).layers["cpm"].toarray()
    expected = values / divisor(values)[:, None]
    np.testing.assert_allclose(found, expected / expected.sum(axis=1).mean() * 1e6, rtol=1e-5)


def test_the_bladders_background_is_set_apart_and_its_ions_are_kept(data):
    adata = rw.preprocess(rw.read(data / "msi_bladder/79_ions.h5ad", modality="msi"))
    rw.detect_regions(adata)
    outside = adata.obs["ssc"].astype(str).isin(["3", "4"])
    assert adata.n_vars == 79
    assert (adata.obs["background"] == outside).mean() > 0.9
    assert (outside.groupby(adata.obs["region"], observed=True).transform("mean").round() == outside).mean() > 0.95


def lipids(data):
    adata = rw.preprocess(rw.read(data / "imzml/zero_based/lipid_MSI_centroid_mode.imzML"))
    rw.detect_regions(adata)
    return adata


def test_the_simulated_lipids_keep_their_regions(data):
    adata = lipids(data)
    x, y = adata.obsm["spatial"].astype(int).T
    truth = np.asarray(Image.open(data / "imzml/zero_based/SimulationMask.png").convert("L"))[y, x]
    assert agreement(adata, truth) > 0.77


def test_the_simulated_lipids_gain_no_false_marker(data):
    adata = lipids(data)
    assert adata.n_vars == 6
    assert not rw.find_markers(adata).query("marker")["feature"].str.startswith("857.6").any()


@pytest.mark.parametrize(
    ("path", "shape", "regions"),
    [("msi_barley/peaks.csv.gz", (3422, 101), 6), ("imzml/masspix/cut_masspix.imzML", (441, 150), 3)],
)
def test_real_tissue_stays_whole(data, path, shape, regions):
    adata = rw.preprocess(rw.read(data / path, modality="msi"))
    rw.detect_regions(adata)
    assert (adata.n_obs, adata.obs["region"].nunique()) == (shape[0], regions)
    assert adata.n_vars >= shape[1]
