import anndata
import numpy as np
import pytest
from helpers import ROOT, as_adata

import regionwise as rw
from regionwise.denoise.nonspatial import shrink_optimally
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide
from regionwise.stored import model as stored_model
from regionwise.studies.benchmarks import false_correlation, thinning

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
    assert adata.uns["regionwise"]["impute"]["overdispersion"] < 0.1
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
    monkeypatch.setattr(stored_model, "MAX_DENOISED_LAYER", 0)
    imputed().write_h5ad(tmp_path / "a.h5ad")
    stored = anndata.read_h5ad(tmp_path / "a.h5ad")
    assert "imputed" not in stored.layers
    np.testing.assert_allclose(rw.denoised(stored, genes), rw.denoised(expected, genes), rtol=1e-4)
    np.testing.assert_allclose(rw.denoised(stored[5:50, :20], genes), rw.denoised(expected, genes)[5:50], rtol=1e-4)


def test_a_model_stored_in_format_1_gives_the_values_that_it_gave():
    adata = anndata.read_h5ad(ROOT / "tests/format_1/stored_model.h5ad")
    np.testing.assert_allclose(rw.denoised(adata, adata.var_names), adata.obsm["values_then"], rtol=1e-5)


def test_optimal_shrinkage_finds_the_rank():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(200, 3)) @ rng.normal(size=(3, 400))
    shrunken, rank = shrink_optimally(signal + 2 * rng.normal(size=signal.shape))
    assert rank in (3, 4)
    assert np.mean((shrunken - signal) ** 2) == pytest.approx(4 * 3 * 600 / signal.size, rel=0.15)


def score(problem, method="counts"):
    return problem.score(problem.solve(method, seed=0)[0])


@pytest.mark.parametrize(
    "path", ["melanoma/raw.csv", "her2st/H1.tsv.gz", BRAIN, "starmap/bz5.h5ad", "starmap/visual_cortex.h5ad"]
)
def test_thinning_beats_the_raw_counts_and_the_slides_mean(data, path):
    [problem] = thinning.problems(rw.read(data / path), seed=0)
    ours, *others = (score(problem, method)[0]["deviance"] for method in ("counts", "observed", "depth_mean"))
    assert ours < 0.98 * min(others)


@pytest.mark.parametrize("depth", [200, 5000])
def test_a_marker_stays_absent_from_the_other_stripes(depth):
    rng, xy = np.random.default_rng(0), hexagonal_lattice(24, 24)
    stripe = np.arange(len(xy)) // 144
    owner = np.append(np.arange(4).repeat(5), np.full(40, -1))
    present, absent = stripe[:, None] == owner, (stripe[:, None] != owner) & (owner >= 0)
    means = np.where(absent, 0, np.where(present, 10, 1)) * depth / 90 * rng.lognormal(0, 0.3, (len(xy), 1))
    adata = rw.preprocess(anndata.AnnData(rng.poisson(means), obsm={"spatial": xy}))
    rw.impute(adata)
    values = adata.layers["imputed"]
    assert values[present].mean() == pytest.approx(1e6 / 9, rel=0.02)
    assert values[absent].mean() < 1e-3 * values[present].mean()


def test_fat_genes_stay_out_of_the_tumour(data):
    adata = rw.preprocess(rw.read(data / "her2st/H1.tsv.gz"))
    rw.detect_regions(adata)
    rw.impute(adata)
    measured = adata[:, ["ERBB2", "FABP4"]].to_df("cpm").groupby(adata.obs["region"], observed=True).mean()
    tumour = measured["ERBB2"].idxmax()
    assert rw.denoised(adata, "FABP4")["FABP4"][adata.obs["region"] == tumour].mean() < measured.at[tumour, "FABP4"] + 3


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
