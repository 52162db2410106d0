"""A few features that take much of the signal in one place must not make all the others seem to change."""

import numpy as np
import pytest
from anndata import AnnData
from helpers import as_adata, as_image
from scipy import sparse

import regionwise as rw
from regionwise.prepare.counts import is_mitochondrial
from regionwise.prepare.size_factors import size_factors
from regionwise.simulate.slides import Programmes, hexagonal_lattice, simulate_slide, square_lattice


def taking(counts, genes, spots, share, rng):
    """The counts, with these genes drawn anew so that they take about that share of these spots' molecules."""
    counts = counts.copy()
    others, own = counts[:, ~genes].sum(axis=1), counts[:, genes].sum(axis=0) + 1
    counts[np.ix_(spots, genes)] = rng.poisson(np.outer(others[spots] * share / (1 - share), own / own.sum()))
    return counts


def findings(counts, xy, spots, names=None):
    adata = AnnData(sparse.csr_matrix(counts, dtype=np.float32), obsm={"spatial": xy})
    adata.var_names = [f"g{gene}" for gene in range(adata.n_vars)] if names is None else names
    adata.obs["side"] = np.where(spots, "in", "out")
    adata = rw.preprocess(adata, max_mito_fraction=1)
    return {
        "markers": set(rw.find_markers(adata, "side").query("marker")["feature"]),
        "spatial": set(rw.spatial_features(adata).query("p_adjusted < 0.05")["feature"]),
        "border": set(rw.border_features(adata, "side")["feature"]),
    }


def uniform(n_genes, depth, side=40, seed=0):
    slide = simulate_slide(hexagonal_lattice(side, side), n_regions=1, n_genes=n_genes, depth=depth, seed=seed)
    return slide.counts.toarray(), slide.coordinates


@pytest.mark.parametrize(("n_genes", "depth"), [(2000, 5000), (2000, 200), (100, 100), (30, 1000)])
@pytest.mark.parametrize("shape", ["half", "band"])
def test_three_genes_that_take_45_percent_change_no_other(n_genes, depth, shape):
    counts, xy = uniform(n_genes, depth)
    half, dominant = xy[:, 0] < 20, np.arange(n_genes) < 3
    raised = half if shape == "half" else abs(xy[:, 0] - 17.5) < 2.5
    found = findings(taking(counts, dominant, raised, 0.45, np.random.default_rng(0)), xy, half)
    assert found["spatial"] >= {"g0", "g1", "g2"}
    assert all(len(genes - {"g0", "g1", "g2"}) <= 2 for genes in found.values())


def test_several_genes_that_take_nearly_everything_change_no_other():
    counts, xy = uniform(60, 2000, side=12)
    counts[xy[:, 0] < 6, :8] += 5000
    assert findings(counts, xy, xy[:, 0] < 6)["markers"] == {f"g{gene}" for gene in range(8)}


def test_a_mitochondrial_rim_on_real_spots_changes_no_other_gene(data):
    adata, rng = rw.preprocess(rw.read(data / "visium_breast_crop/eevee.csv.gz")), np.random.default_rng(0)
    xy, mito = adata.obsm["spatial"], is_mitochondrial(adata.var_names)
    radius = np.abs((xy - xy.mean(axis=0)) / xy.std(axis=0)).max(axis=1)
    rim = radius > np.quantile(radius, 0.7)
    counts = taking(taking(rng.permutation(adata.X.toarray()), mito, ~rim, 0.05, rng), mito, rim, 0.4, rng)
    found = findings(counts, xy, rim, adata.var_names)
    assert found["markers"] >= set(adata.var_names[mito])
    assert len(set.union(*found.values()) - set(adata.var_names[mito])) <= 2


def test_a_small_panel_in_which_most_genes_differ_keeps_its_power():
    rng, raised = np.random.default_rng(0), np.arange(40) // 8  # the last 8 genes mark none of the 4 regions
    shares = rng.lognormal(0, 1, 40) * np.where(raised == np.arange(4)[:, None], 3, 1)
    programmes = Programmes(shares / shares.sum(axis=1, keepdims=True), raised)
    adata = rw.preprocess(as_adata(simulate_slide(hexagonal_lattice(30, 30), programmes=programmes, depth=150)))
    found = set(rw.find_markers(adata, "truth").query("marker")[["region", "feature"]].itertuples(False))
    assert found == {(str(region), f"g{gene}") for gene, region in enumerate(raised[:32])}


def test_size_factors_follow_the_true_depth():
    rng, xy = np.random.default_rng(0), square_lattice(30, 30)
    depth = rng.lognormal(0, 0.5, 900) * np.where(xy[:, 1] < 15, 1, 3)
    counts = rng.poisson(np.outer(depth, rng.lognormal(2, 1, 500)))
    raised = taking(counts, np.arange(500) < 5, xy[:, 0] < 15, 0.8, rng)
    found = size_factors(sparse.csr_matrix(raised, dtype=np.float32), xy, least_dispersion=1)
    assert np.std(np.log(found / depth)) < 0.02
    assert found.sum() == pytest.approx(raised.sum())


def test_a_dominant_gene_changes_no_other_between_conditions():
    conditions, samples = {f"s{i}": "ab"[i % 2] for i in range(8)}, {}
    for i, name in enumerate(conditions):
        rng, shares = np.random.default_rng(i), np.random.default_rng(0).lognormal(0, 1.3, 300)
        counts = rng.poisson(3 * shares * rng.lognormal(0, 0.1, 300), (100, 300))
        counts = taking(counts, np.arange(300) < 3, np.full(100, i % 2 == 1), 0.45, rng)
        samples[name] = rw.preprocess(AnnData(counts, obsm={"spatial": square_lattice(10, 10)}))
    tests = rw.compare_conditions(rw.detect_joint_regions(samples, n_regions=1), conditions)
    assert set(tests.query("p_adjusted < 0.05")["feature"]) == {"0", "1", "2"}


def test_a_dominant_ion_makes_no_other_a_spatial_feature():
    rng = np.random.default_rng(0)
    values = rng.lognormal(5, 0.3, (1600, 60)) * rng.lognormal(0, 1, 60)
    values[np.arange(1600) % 40 < 20, 0] += values.sum(axis=1).mean()
    found = rw.spatial_features(rw.preprocess(as_image(values, 40)))
    assert list(found.query("p_adjusted < 0.05")["feature"]) == ["400.0"]


def test_intermingled_groups_are_compared_free_of_a_dominant_gene():
    counts, xy = uniform(30, 100)
    rng, dominant = np.random.default_rng(0), np.arange(30) < 1
    mixed = rng.random(len(xy)) < 0.5
    assert findings(taking(counts, dominant, mixed, 0.7, rng), xy, mixed)["markers"] == {"g0"}
