import numpy as np
import pandas as pd
import pytest
from molmass import Formula
from simulated_lipids import lipid_table, simulate_lipids

import regionwise as rw
from regionwise.analyses import identities as analysis
from regionwise.analyses.findings import Findings
from regionwise.annotate.identities.adducts import isotope_heights, isotope_terms
from regionwise.annotate.identities.decoys import q_values
from regionwise.report.methods import sentences

LIPIDS = lipid_table()
MIXED = {"+H": 0.7, "+Na": 0.4, "+K": 0.4}


def chosen(n, seed=0):
    return list(np.random.default_rng(seed).choice(LIPIDS["formula"].unique(), n, replace=False))


def simulated(formulas, adducts, **options):
    return rw.preprocess(simulate_lipids(formulas, adducts, **options), mask="none")


def saved(table, folder):
    table.to_csv(folder / "lipids.csv", index=False)
    return folder / "lipids.csv"


def judged(adata, path, polarity="+"):
    """A row for each formula and adduct of each ion, and whether it is the true one."""
    table = rw.identify_ions(adata, path, polarity=polarity).drop_duplicates(["feature", "formula", "adduct"])
    truth = adata.var.loc[table["feature"]]
    formulas = [formula and Formula(formula).formula for formula in truth["formula"]]
    return table.assign(is_true=(table["formula"] == formulas) & (table["adduct"] == truth["adduct"].to_numpy()))


def renamed(adata, name):
    adata = adata.copy()
    adata.var_names = [name(float(mz)) for mz in adata.var_names]
    return adata[:, ~adata.var_names.duplicated()].copy()


def caveat(adata):
    return adata.uns["regionwise"]["identities"]["caveat"]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return saved(LIPIDS, tmp_path_factory.mktemp("lipids"))


@pytest.fixture(scope="module")
def image():
    return simulated(chosen(80), MIXED, n_unknown=40, n_noise=40)


@pytest.mark.parametrize(
    ("adducts", "polarity", "n_isotopes"), [(MIXED, "+", 2), ({"-H": 1, "+Cl": 0.3}, "-", 2), (MIXED, "+", 0)]
)
def test_the_stated_rate_holds_and_most_compounds_pass(database, adducts, polarity, n_isotopes):
    images = [simulated(chosen(150, seed), adducts, n_isotopes=n_isotopes, seed=seed) for seed in range(3)]
    table = pd.concat([judged(adata, database, polarity) for adata in images])
    for rate in (0.1, 0.2, 0.5):
        assert 1 - table.loc[table["fdr"] <= rate, "is_true"].mean() <= rate
    n_true = sum((adata.var["formula"] != "").sum() for adata in images)
    assert table.loc[table["fdr"] <= 0.2, "is_true"].sum() > 0.7 * n_true
    assert all(("no isotopes" in caveat(adata)) == (n_isotopes == 0) for adata in images)


def test_the_rate_holds_if_the_table_lacks_half_of_the_lipids(tmp_path):
    formulas = chosen(200)
    table = judged(simulated(formulas, MIXED), saved(LIPIDS[~LIPIDS["formula"].isin(formulas[:100])], tmp_path))
    assert 1 - table.loc[table["fdr"] <= 0.2, "is_true"].mean() <= 0.2


@pytest.mark.parametrize("seed", range(3))
def test_nothing_passes_among_unknown_ions(database, seed):
    table = judged(simulated(chosen(200), {"+H": 0}, n_unknown=400, seed=seed), database)
    assert len(table) > 50
    assert table["fdr"].min() > 0.2


def test_false_adducts_are_told_from_the_true_one(tmp_path, database):
    formulas = list(LIPIDS.loc[LIPIDS["name"].str.match(r"P[CES]\((3\d|4[0-2]):[0-6]"), "formula"].unique()[:200])
    adata = simulated(formulas, {"+H": 1}, n_unknown=0, n_noise=50)
    for path in (database, saved(LIPIDS[LIPIDS["formula"].isin(formulas)], tmp_path)):
        table = judged(adata, path)
        assert (table.loc[table["is_true"], "fdr"] <= 0.2).sum() > 190
        assert (table["adduct"] == "+Na").sum() > 30
        assert table.loc[table["adduct"] == "+Na", "fdr"].min() > 0.9
        assert table.loc[table["adduct"] != "+H", "fdr"].min() > 0.2
    with pytest.raises(rw.InputError, match="set polarity to positive or negative"):  # as -H, they fit nearly as well
        rw.identify_ions(adata, database)


def test_q_values_by_hand():
    scores, decoys = np.arange(10.0, 0, -1), np.array([6.5, 2.5, 2.4, 0.5])
    rates = q_values(scores, np.ones(10), [(decoys, np.full(4, 0.5)), (np.array([1.5]), np.array([3.0]))])
    np.testing.assert_allclose(rates, [1.5 / 8] * 8 + [2.5 / 9, 4 / 10])
    assert list(q_values(np.array([2.0, 1.0]), np.ones(2), [(np.zeros(0), np.zeros(0))])) == [0.5, 0.5]


@pytest.mark.parametrize("formula", ["C42H82KNO8P", "C10H12Cl2S", "C3[13C]3H12O6"])
def test_isotope_heights_are_those_of_the_whole_spectrum(formula):
    fractions = [peak.fraction for peak in Formula(formula).spectrum().values()]
    expected = np.divide(fractions[1:3], fractions[0])
    np.testing.assert_allclose(isotope_heights(isotope_terms(formula)[None])[0], expected, 1e-6)


def test_the_order_of_rows_changes_nothing(image, database, tmp_path):
    rng = np.random.default_rng(0)
    shuffled = image[rng.permutation(image.n_obs), rng.permutation(image.n_vars)].copy()
    table = rw.identify_ions(shuffled, saved(LIPIDS.sample(frac=1, random_state=0), tmp_path), polarity="+")
    pd.testing.assert_frame_equal(table, rw.identify_ions(image, database, polarity="+"), atol=1e-5)


def test_each_ion_has_one_best_identity_beside_its_compounds_other_adducts(image, database):
    table = rw.identify_ions(image, database, polarity="+")
    assert list(table["best"]) == list(~table["feature"].duplicated())
    assert table.groupby("feature")["fdr"].is_monotonic_increasing.all()
    best = table[table["best"]]
    assert (best["formula"] != best["formula"].shift()).sum() == best["formula"].nunique()
    assert best.groupby("formula", sort=False)["fdr"].first().is_monotonic_increasing
    first, second = next(ions for _, ions in best.groupby("formula") if len(ions) == 2).itertuples()
    assert first.other_adducts == f"[M{second.adduct}]+ {second.feature}"


def test_an_isotope_that_was_dropped_as_rare_is_still_evidence(database):
    raw = simulate_lipids(chosen(60), {"+H": 1}, n_unknown=0, n_noise=0, n_isotopes=1)
    raw.X[:, 1::2] *= raw.X[:, 1::2] > np.quantile(raw.X[:, 1::2], 0.6, axis=0)
    adata = rw.preprocess(raw, mask="none", min_pixel_fraction=0.5)
    assert adata.n_vars <= 60
    table = judged(adata, database)
    assert (table.loc[table["is_true"], "isotope_fit"] == "fits").mean() > 0.8


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (lambda mz: f"{mz:.2f}", "rounded or binned to 0.01"),
        (lambda mz: f"{(mz // 0.05 + 0.5) * 0.05:.4f}", "rounded or binned to 0.05"),
        (lambda mz: f"{np.exp(round(np.log(mz) / 1e-4) * 1e-4):.4f}", "rounded or binned to 0.07"),
        (lambda mz: f"{mz * (1 - 30e-6):.4f}", "30 ppm too low"),
        (lambda mz: f"ion {mz}", "not named by their m/z"),
    ],
)
def test_a_peak_list_that_cannot_support_a_rate_says_why(image, database, name, cause):
    adata = renamed(image, name)
    assert rw.identify_ions(adata, database, polarity="+")["fdr"].isna().all()
    assert cause in caveat(adata)


def test_a_coarse_instrument_is_not_called_miscalibrated(data):
    adata = rw.preprocess(rw.read(data / "imzml/masspix/cut_masspix.imzML"))
    assert rw.identify_ions(adata, data / "mass_tables/swisslipids_species.tsv", polarity="+")["fdr"].isna().all()
    assert "only to about 400 ppm" in caveat(adata)


def test_a_handful_of_compounds_gets_no_rate(image, tmp_path):
    table = rw.identify_ions(image, saved(LIPIDS[LIPIDS["formula"] == chosen(80)[0]], tmp_path), polarity="+")
    assert len(table)
    assert table["fdr"].isna().all()
    assert "too few of its ions match" in caveat(image)


@pytest.mark.parametrize(("adducts", "polarity"), [(MIXED, "positive"), ({"-H": 1}, "negative")])
def test_a_clear_polarity_is_taken_from_the_masses(tmp_path, adducts, polarity):
    adata = simulated(formulas := chosen(60), adducts, n_unknown=30, n_noise=30)
    table = rw.identify_ions(adata, saved(LIPIDS[LIPIDS["formula"].isin(formulas)], tmp_path))
    assert set(table["polarity"]) == {polarity}
    assert f"the masses showed it to be {polarity}" in sentences(adata, ["identities"])


def test_lipids_that_the_table_lacks_do_not_pass_for_the_other_polarity(tmp_path):
    adata = simulated(formulas := chosen(100), {"+H": 1}, n_unknown=0, n_noise=0)
    with pytest.raises(rw.InputError, match="the polarity is not stated"):
        rw.identify_ions(adata, saved(LIPIDS[~LIPIDS["formula"].isin(formulas)], tmp_path))


def analysed(adata, files, **settings):
    ions = rw.group_isotopes(adata)
    tables = {"ions": ions, "markers": ions[["feature"]][::-1], "subregion_markers": ions[["feature"]][:0]}
    adata.obs["region"] = "1"
    return analysis.run(Findings(adata, tables, {"identities": settings}, {"compounds": files}))


def test_a_passing_identity_stands_beside_its_ion_and_its_isotopes(image, database):
    tables = analysed(image, [database], polarity="+")
    best, ions = tables["identities"].query("best").set_index("feature"), tables["ions"].set_index("feature")
    passing = best.index[best["fdr"] <= 0.2]
    assert 0 < len(passing) < len(best)
    assert list(ions["identity"] != "") == list(ions["parent"].isin(passing)) == list(ions["identity_fdr"].notna())
    isotope = ions[ions["parent"].isin(passing) & (ions["isotope"] == 1)].iloc[0]
    parent = best.loc[isotope["parent"]]
    assert ions.at[parent.name, "identity"] == f"{parent['putative_name']} [M{parent['adduct']}]+"
    assert isotope["identity"] == ions.at[parent.name, "identity"] + ", M+1"
    assert isotope["identity_fdr"] == parent["fdr"]
    assert list(tables["markers"]["identity"]) == list(ions["identity"])[::-1]
    assert list(tables["subregion_markers"]) == ["feature", "identity", "identity_fdr"]


def test_an_unknown_polarity_costs_the_workflow_only_the_identities(database):
    adata = simulated(chosen(20), {"+H": 0}, n_unknown=30, n_noise=0)
    for files in ([], [database]):
        tables = analysed(adata, files)
        assert tables["identities"].empty
        assert set(tables["markers"]["identity"]) == {""}
    assert adata.uns["regionwise"]["identities"]["polarity"] == ""


@pytest.fixture
def bladder(data):
    adata = rw.preprocess(rw.read(data / "msi_bladder/79_ions.h5ad", modality="msi"))
    return adata, data / "mass_tables/swisslipids_species.tsv"


def test_the_bladders_lipids(bladder):
    adata, path = bladder
    assert rw.group_isotopes(adata).set_index("feature").at["742.5338", "parent"] == "741.5306"
    best = rw.identify_ions(adata, path).drop_duplicates("feature").set_index("feature")
    assert best.loc[["798.5411", "741.5306", "826.5754"], ["putative_name", "adduct"]].to_numpy().tolist() == [
        ["PC(34:1)", "+K"],
        ["SM(d34:1)", "+K"],
        ["PC(36:1)", "+K"],
    ]
    assert best.at["741.5306", "other_adducts"] == "[M+H]+ 703.5747; [M+Na]+ 725.5566"
    assert (best["fdr"] <= 0.2).sum() >= 20
    rw.assign_regions(adata, "ssc")
    assert "742.5338" in set(rw.find_markers(adata).query("marker").groupby("region").head(5)["feature"])
    assert not rw.name_regions(adata)["evidence"].str.contains("742.5338").any()


def test_the_miscalibrated_bladder_has_no_identities(bladder):
    adata, path = bladder
    for ppm in (15, 19, 45, 60, 150, -15, -30, -45, -60):  # 19 and 45 are gaps between lipids
        table = rw.identify_ions(renamed(adata, lambda mz, ppm=ppm: f"{mz * (1 + ppm * 1e-6):.4f}"), path, polarity="+")
        assert table.loc[table["fdr"] <= 0.2, "feature"].nunique() <= 2
