import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import regionwise as rw
from regionwise.annotate.moderated import moderated_t, variance_prior
from regionwise.cohort.conditions import compare_sums
from regionwise.cohort.design import design_for, typed
from regionwise.simulate.cohorts import CONDITIONS, PAIRS, simulate_cohort
from regionwise.studies.benchmarks.cohorts import cohort_errors

LIMMA = """
a <- commandArgs(TRUE); read <- function(i) as.matrix(read.table(a[i]))
fit <- limma::eBayes(limma::lmFit(t(read(1)), read(2)), trend = a[3] == "True")
cat(format(fit$p.value[, ncol(fit)], digits = 15))
"""


def design(treated, pairs=None, **covariates):
    return design_for(
        np.array(treated, bool),
        pd.Series(pairs or [None] * len(treated)),
        typed(pd.DataFrame(covariates, range(len(treated)))),
    )


@pytest.mark.parametrize("effect", [True, False])
@pytest.mark.parametrize("paired", [True, False])
def test_false_discoveries_hold_at_the_nominal_rate(paired, effect):
    errors = cohort_errors(paired=paired, effect=effect)
    rates, found = errors[["false_genes", "false_regions"]], errors[["found_genes", "found_regions"]]
    # With nothing to find, each cohort's rate is 0 or 1, and 3 of 20 are within chance.
    assert (rates.mean() <= (0.05 + 2 * rates.sem() if effect else 3 / 20)).all()
    assert not effect or (found.mean() >= [15, 1.5]).all()


def test_pairs_and_covariates_take_out_what_they_explain():
    pooled = simulate_cohort(0, paired=True)
    plain, paired, as_covariate = (
        rw.compare_conditions(pooled, CONDITIONS, *options).set_index(["region", "feature"]).sort_index()
        for options in ([], [PAIRS], [None, {"person": PAIRS}])
    )
    np.testing.assert_allclose(paired["p_value"], as_covariate["p_value"], rtol=1e-6)
    assert (paired["p_adjusted"] < 0.05).sum() > (plain["p_adjusted"] < 0.05).sum()
    with pytest.raises(rw.InputError, match="'s1' has no value for the covariate 'age'"):
        rw.compare_conditions(pooled, CONDITIONS, covariates={"age": {"s0": 50}})


@pytest.mark.parametrize(
    ("made", "test", "replicates", "columns"),
    [
        (design([0, 1]), "descriptive", 2, None),
        (design([0, 0, 1, 1], list("aabb")), "descriptive", 2, None),
        (design([0, 0, 0, 1, 1, 1], list("aabccd")), "moderated t", 4, 2),
        (design([0, 0, 1, 1], list("abab"), sex=list("fmfm")), "paired moderated t", 4, 3),
        (design([0, 0, 1, 1], batch=list("xxyy")), "confounded", 4, None),
        (design([0, 0, 0, 1, 1, 1], batch=list("123123")), "moderated t", 6, 4),
        (design([0, 0, 0, 1, 1, 1], age=["30", "41,5", "52", "33", "47", "60"]), "moderated t", 6, 3),
    ],
)
def test_the_model_follows_the_sheet(made, test, replicates, columns):
    assert (made.test, len(made.is_treated)) == (test, replicates)
    assert columns == (None if made.matrix is None else made.matrix.shape[1])


def test_without_replicates_the_comparison_is_descriptive():
    table = compare_sums(np.array([[100.0, 50, 70], [400, 50, 70]]), design([0, 1]), pd.Index(list("abc")))
    assert table["log2_fold_change"].tolist() == pytest.approx([2, 0, 0], abs=0.01)
    assert table["p_value"].isna().all()


def test_the_variance_prior_is_recovered():
    rng = np.random.default_rng(0)
    variances = 0.05 * 8 / rng.chisquare(8, 20_000)
    prior, degrees = variance_prior(variances * rng.chisquare(4, 20_000) / 4, 4, rng.random(20_000))
    assert (prior.mean(), degrees) == pytest.approx((0.05, 8), rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "trend", "spread"), [(2_000, True, 0.5), (20, True, 0.5), (6, False, 1), (500, False, 0)]
)
def test_p_values_are_limmas(tmp_path, n, trend, spread):
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(limma)"], capture_output=True).returncode
    ):
        pytest.skip("needs R with limma")
    rng = np.random.default_rng(1)
    means, matrix = rng.uniform(1, 12, n), design([0] * 4 + [1] * 4, list("abcdabcd"), age=rng.normal(size=8)).matrix
    values = rng.normal(means, rng.lognormal(0, spread, n) / (means if trend else 1), (8, n))
    np.savetxt(tmp_path / "y", values)
    np.savetxt(tmp_path / "x", matrix)
    (tmp_path / "run.R").write_text(LIMMA)
    theirs = subprocess.check_output(["Rscript", "run.R", "y", "x", str(trend)], cwd=tmp_path, text=True).split()
    np.testing.assert_allclose(moderated_t(values, matrix, trend=trend)[1], np.array(theirs, float), rtol=1e-6)


def test_changed_genes_are_enriched_by_direction(tmp_path):
    sets = {"Planted": range(30), "Other": range(100, 130)}
    (tmp_path / "a.gmt").write_text(
        "".join(f"{name}\t\t" + "\t".join(map(str, genes)) + "\n" for name, genes in sets.items())
    )
    pooled = simulate_cohort(0, paired=False)
    terms = rw.enrich_changes(pooled, rw.compare_conditions(pooled, CONDITIONS), [tmp_path / "a.gmt"])
    assert terms.query("p_adjusted < 0.01")[["region", "direction", "term"]].to_numpy().tolist() == [
        ["1", "up", "Planted"]
    ]
