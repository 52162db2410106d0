import numpy as np
import pandas as pd
import pytest
from helpers import as_adata
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.cohort.conditions import compare_sums, variance_prior
from regionwise.cohort.joint import shared_features
from regionwise.simulate.slides import Programmes, gene_programmes, hexagonal_lattice, simulate_slide

PLANTED = [f"g{gene}" for gene in range(25)]
CONDITIONS = {f"s{i}": "control" if i < 3 else "treated" for i in range(6)}


def cohort(seed):
    """Six slides with gene-wise batch effects and a tenfold range of depth. One lacks a region."""
    rng = np.random.default_rng(seed)
    base, samples = gene_programmes(500, 4, rng), {}
    for i, name in enumerate(CONDITIONS):
        shares = base.shares * rng.lognormal(0, 0.2, 500)
        shares[0, :25] *= 4 if i >= 3 else 1
        shares = (shares / shares.sum(axis=1, keepdims=True))[: 3 if i == 1 else 4]
        slide = simulate_slide(
            hexagonal_lattice(22, 22),
            programmes=Programmes(shares, base.marks),
            depth=[800, 2500, 8000][i % 3],
            seed=10 * seed + i,
        )
        samples[name] = rw.preprocess(as_adata(slide))
    return samples


def test_shared_regions_and_planted_genes_are_found():
    false_shares = []
    for seed in range(6):
        samples = cohort(seed)
        pooled = rw.detect_joint_regions(samples)
        truth = np.concatenate([adata.obs["truth"] for adata in samples.values()])
        assert adjusted_rand_score(truth, pooled.obs["region"]) >= 0.9
        hits = rw.compare_conditions(pooled, CONDITIONS).query("p_adjusted < 0.05")
        is_true = hits["feature"].isin(PLANTED) & (hits["region"] == pooled.obs["region"][truth == 0].mode()[0])
        assert is_true.sum() >= 20
        false_shares.append((~is_true).mean())
    assert np.mean(false_shares) <= 0.08  # 5%, and the chance error of 150 discoveries


def test_without_replicates_the_comparison_is_descriptive():
    table = compare_sums(np.array([[100.0, 50, 70], [400, 50, 70]]), np.array([False, True]), pd.Index(list("abc")))
    assert table["log2_fold_change"].tolist() == pytest.approx([2, 0, 0], abs=0.01)
    assert set(table["test"]) == {"descriptive"}
    assert table["p_value"].isna().all()


def test_the_variance_prior_is_recovered_and_null_p_values_are_uniform():
    rng = np.random.default_rng(0)
    variances = 0.05 * 8 / rng.chisquare(8, 20_000)
    prior, degrees = variance_prior(variances * rng.chisquare(4, 20_000) / 4, 4, rng.random(20_000))
    assert (prior.mean(), degrees) == pytest.approx((0.05, 8), rel=0.1)
    table = compare_sums(2 ** rng.normal(10, np.sqrt(variances), (6, 20_000)), np.arange(6) > 2, pd.RangeIndex(20_000))
    assert (table["p_value"] < 0.05).mean() == pytest.approx(0.05, abs=0.007)


def test_ions_are_matched_by_mass():
    first, second = shared_features(
        [pd.Index(["400.051", "500.2", "600.3"]), pd.Index(["300", "400.049", "600.31"])], False
    )
    assert (first.tolist(), second.tolist()) == ([0, 2], [1, 2])
