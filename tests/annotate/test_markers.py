import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from helpers import as_adata, as_image
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import regionwise as rw
from regionwise.annotate.markers import counts, marker_table, rank_sum
from regionwise.simulate.slides import simulate_slide, square_lattice


def compare_groups(values, groups, names, features, **options):
    return marker_table(rank_sum.compare(values, groups, len(names), **options), values, groups, names, features)


@given(st.integers(0, 999), st.booleans())
def test_p_values_and_fold_changes_equal_scipy(seed, correct_ties):
    values = np.random.default_rng(seed).poisson(np.arange(1, 9) / 2, (60, 8)).astype(float)
    groups, genes = np.arange(60) % 4 - 1, pd.Index(list("abcdefgh"))
    table = compare_groups(sparse.csr_matrix(values), groups, list("123"), genes, correct_ties=correct_ties)
    found = table[table["region"] == "2"].set_index("feature").loc[genes]
    own, other = values[groups == 1], values[(groups == 0) | (groups == 2)]
    test = stats.mannwhitneyu(own, other, use_continuity=False) if correct_ties else stats.ranksums(own, other)
    np.testing.assert_allclose(found["p_value"], test.pvalue)
    np.testing.assert_allclose(found["p_adjusted"], stats.false_discovery_control(test.pvalue))
    np.testing.assert_allclose(2 ** found["log2_fold_change"], (own.mean(axis=0) + 1) / (other.mean(axis=0) + 1))
    np.testing.assert_allclose(found["share_inside"], (own > 0).mean(axis=0))
    np.testing.assert_allclose(found["share_outside"], (other > 0).mean(axis=0))


def test_a_constant_gene_is_no_marker():
    table = compare_groups(np.ones((10, 1)), np.arange(10) % 2, ["1", "2"], pd.Index(["flat"]))
    assert table["p_value"].tolist() == [1, 1]


def test_a_gene_that_ranks_lower_is_no_marker_whatever_its_mean():
    values = np.repeat([0.0, 1e4, 5], [49, 1, 50])[:, None]
    first = compare_groups(values, np.arange(100) // 50, ["1", "2"], pd.Index(["spike"])).iloc[0]
    assert first["log2_fold_change"] > 1 > 1e6 * first["p_adjusted"]
    assert not first["marker"]


def test_without_overdispersion_the_count_test_is_the_g_test():
    values = np.repeat([[10, 3, 50], [4, 6, 20]], [8, 12], axis=0)
    z = counts.compare(values, np.repeat([0, 1], [8, 12]), 2).z
    g = stats.chi2_contingency([[80, 48], [8 * 63e6, 12 * 30e6]], correction=False, lambda_=0).statistic
    assert z[:, 0] == pytest.approx([g**0.5, -(g**0.5)], rel=1e-4)


@pytest.mark.parametrize("inside", [20, 200])
def test_null_p_values_hold_with_overdispersion_and_uneven_depth(inside):
    rng, groups = np.random.default_rng(0), (np.arange(400) >= inside).astype(int)
    means = np.outer(rng.lognormal(0, 0.6, 400) * (1 + 2 * groups), rng.lognormal(-1, 1.5, 3000))
    p = counts.compare(rng.poisson(means * rng.gamma(3, 1 / 3, means.shape)), groups, 2).p_value[0]
    assert 0.015 < (p < 0.05).mean() < 0.065
    assert (p < 0.001).mean() < 0.003


def test_one_extreme_spot_makes_no_marker():
    adata = rw.preprocess(as_adata(simulate_slide(square_lattice(20, 20), n_regions=1, n_genes=50)))
    adata.X[0, 0] += 5000
    adata.obs["region"] = np.where(np.arange(400) < 20, "2", "1")
    assert not rw.find_markers(adata)["marker"].any()


def test_an_ion_that_only_scaling_raises_is_no_marker():
    rng, left = np.random.default_rng(0), square_lattice(20, 20)[:, :1] < 10
    levels = np.where(left, [5000, 100, 100, 100, 100, 100], [100, 400, 90, 90, 90, 90])
    adata = rw.preprocess(as_image(levels * rng.lognormal(0, 0.2, (400, 6)) * rng.lognormal(0, 0.3, (400, 1)), 20))
    adata.obs["region"] = np.where(left[:, 0], "1", "2")
    found = rw.find_markers(adata).query("marker")
    assert list(zip(found["region"], found["feature"], strict=True)) == [("1", "400.0"), ("2", "401.0")]
    assert rw.find_markers(adata, test="rank_sum")["marker"].sum() == 6


@pytest.mark.parametrize("transform", [sc.pp.log1p, sc.pp.normalize_total, sc.pp.scale])
@pytest.mark.parametrize(
    "analysis",
    [rw.find_markers, rw.spatial_features, rw.border_features, rw.name_regions, rw.impute, rw.detect_regions],
)
@pytest.mark.filterwarnings("ignore:zero-centering")
def test_counts_that_scanpy_has_transformed_are_refused(transform, analysis):
    adata = rw.preprocess(as_adata(simulate_slide(square_lattice(8, 8), n_regions=2, n_genes=30)))
    adata.obs["region"] = adata.obs["truth"].astype(str)
    transform(adata)
    with pytest.raises(rw.InputError, match="X has been normalised or log-transformed"):
        analysis(adata)


def test_intensities_that_scanpy_has_transformed_are_refused():
    adata = rw.preprocess(as_image(np.random.default_rng(0).lognormal(3, 1, (64, 6)), 8))
    adata.obs["region"] = np.repeat(["1", "2"], 32)
    sc.pp.log1p(adata)
    with pytest.raises(rw.InputError, match="X has been normalised or log-transformed"):
        rw.find_markers(adata)
