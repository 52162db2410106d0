import anndata
import numpy as np
import pytest
from helpers import as_adata

import regionwise as rw
from regionwise.api import imputation
from regionwise.denoise.nonspatial import shrink_optimally
from regionwise.evaluate import false_correlation, holdout, thinning
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide

SLIDE = simulate_slide(hexagonal_lattice(30, 30), n_genes=300, depth=400)
BRAIN = "visium_mouse_brain/Visium_Cortex_varnorm.csv.gz"


def imputed(method="counts", slide=SLIDE):
    adata = rw.preprocess(as_adata(slide), min_spots=1, min_counts=1)
    rw.impute(adata, method)
    return adata


def test_rows_sum_to_a_million_and_come_close_to_the_truth():
    adata, truth = imputed(), 1e6 * SLIDE.weights @ SLIDE.programmes.shares
    np.testing.assert_allclose(adata.layers["imputed"].sum(axis=1), 1e6, rtol=1e-4)
    errors = [
        np.mean((np.sqrt(a.layers["imputed"]) - np.sqrt(truth)) ** 2)
        for a in (adata, imputed("counts_nonspatial"), imputed("observed"))
    ]
    assert errors[0] < errors[1] < errors[2] / 5
    assert adata.uns["regionwise"]["impute"]["lost_share"] == 0
    assert adata.uns["regionwise"]["impute"]["smoothing"].max() > 0


@pytest.mark.parametrize(("side", "n_regions"), [(2, 1), (20, 1), (5, 2)])
def test_tiny_and_uniform_slides_still_sum_to_a_million(side, n_regions):
    values = imputed(
        slide=simulate_slide(hexagonal_lattice(side, side), n_regions=n_regions, n_genes=50, depth=60)
    ).layers["imputed"]
    np.testing.assert_allclose(values.sum(axis=1), 1e6, rtol=1e-4)
    assert values.min() >= 0


def test_stored_factors_give_the_layers_values(tmp_path, monkeypatch):
    genes, expected = ["g7", "g2"], imputed()
    monkeypatch.setattr(imputation, "MAX_DENOISED_LAYER", 0)
    imputed().write_h5ad(tmp_path / "a.h5ad")
    stored = anndata.read_h5ad(tmp_path / "a.h5ad")
    assert "imputed" not in stored.layers
    np.testing.assert_allclose(rw.denoised(stored, genes), rw.denoised(expected, genes), rtol=1e-4)
    np.testing.assert_allclose(rw.denoised(stored[5:50, :20], genes), rw.denoised(expected, genes)[5:50], rtol=1e-4)


def test_optimal_shrinkage_finds_the_rank():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(200, 3)) @ rng.normal(size=(3, 400))
    shrunken, rank = shrink_optimally(signal + 2 * rng.normal(size=signal.shape))
    assert rank in (3, 4)
    assert np.mean((shrunken - signal) ** 2) == pytest.approx(4 * 3 * 600 / signal.size, rel=0.15)


def score(problem, method="counts"):
    return problem.score(problem.solve(method, seed=0)[0])


def test_the_holdout_on_melanoma(data):
    problem = holdout.problems(rw.read(data / "melanoma/raw.csv"), seed=0)[0]
    estimate, _ = problem.solve("counts", seed=0)
    assert estimate.facts["lost_share"] == pytest.approx(0.2, abs=0.02)
    assert problem.score(estimate)[0]["rmse"] <= 0.75


@pytest.mark.parametrize(
    ("path", "expected"), [("melanoma/raw.csv", 2.680), (BRAIN, 0.784), ("her2st/H1.tsv.gz", 4.13)]
)
def test_thinning_beats_the_model_without_a_spatial_term(data, path, expected):
    [problem] = thinning.problems(rw.read(data / path), seed=0)
    ours, baseline = (score(problem, method)[0]["deviance"] for method in ("counts", "counts_nonspatial"))
    assert ours < baseline == pytest.approx(expected, abs=0.015)


def test_true_pairs_correlate_and_independent_ones_do_not(data):
    [problem] = false_correlation.problems(rw.read(data / BRAIN), 0, [["Cldn11", "Arhgef10"], ["Gfap", "Aqp4"]])
    summary, pairs = score(problem)
    assert summary["false_pairs"] < 0.01
    assert (pairs["spearman"] >= [0.8, 0.6]).all()
