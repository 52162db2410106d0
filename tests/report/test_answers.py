"""The page says only what is true: "not measured", "no such name", "not tested" and "nothing found" all differ."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from helpers import as_adata, as_image, choose, downloaded, press, record_writing, settle, show, titles, tooltip_at

import regionwise as rw
from regionwise.analyses.findings import Findings
from regionwise.api.preprocessing import preprocess_with_table
from regionwise.io.tsv import read_tsv
from regionwise.report.results import write_results
from regionwise.simulate.slides import simulate_slide, square_lattice
from regionwise.stored.region_table import regions_and_search

IDS = {"MBP": "ENSG00000197971", "SEPTIN7": "ENSG00000122545", "KRT8": "ENSG00000170421", "KRT18": "ENSG00000111057"}


def search(page, table, text):
    """The features of the rows that are found, and what is said below them."""
    page.fill(f"#{table}-search", text)
    column = settle(page).locator(f"#{table} th").all_text_contents().index("m/z" if "image" in page.url else "Gene")
    return page.locator(f"#{table} td:nth-child({column + 1})").all_text_contents(), page.text_content(
        f"#{table}-count"
    )


def is_on_map(page, name):
    return any(line.startswith(f"{name}, measured") for line in tooltip_at(page, 0.3, 0.5))


@pytest.mark.parametrize("by_id", [False, True], ids=["symbols", "ids"])
def test_a_gene_is_found_by_any_of_its_names(reports, slide, write_page, open_page, by_id):
    leading = read_tsv(reports / "samples/slide/markers.tsv")["feature"][:4]
    own = IDS if by_id else {symbol: symbol for symbol in IDS}
    names = slide.var_names.to_series().replace(dict(zip(leading, own.values(), strict=True)))
    slide.var = pd.DataFrame(index=names.str.upper().str.replace(r"^G(\d)", r"GENE\1", regex=True).to_numpy())
    page = open_page(write_page(slide, 2))
    for symbol, typed in [("MBP", "mbp"), ("MBP", f"{IDS['MBP']}.16"), ("SEPTIN7", "SEPT7")]:
        answer = show(page, typed)
        assert answer.startswith(own[symbol])
        assert "is a marker of region 1." in answer
        assert is_on_map(page, own[symbol])
        assert search(page, "markers", typed)[0] == [own[symbol]]

    for typed in ("GFAP", "ENSG00000131095"):
        assert show(page, typed).startswith(f"{typed} was not measured in this sample")
    assert show(page, "MPBX") == "No gene of this sample has the name “MPBX”."
    assert show(page, "KRT") == "No gene of this sample has the name “KRT”. Names that contain it: KRT18, KRT8."
    answer = show(page, "GFAP, KRT8 MBP")
    assert (answer.count("was not measured"), answer.count("is a marker")) == (1, 2)
    assert f"The map shows {own['KRT8']}, and can show {own['MBP']}" in answer
    assert set(search(page, "markers", "KRT8, MBP")[0]) == {own["KRT8"], own["MBP"]}


def test_a_marker_is_said_to_be_of_the_map_that_it_belongs_to(report):
    page = report("image")
    page.select_option("#cut", label="As 3 regions")
    assert "of the level “Regions”. The level that is shown has other regions." in show(page, "496.339")
    assert page.is_visible("#other-map")
    page.select_option("#cut", label="Regions")
    assert show(page, "496.339") == "m/z 496.339 is a marker of region 1."
    assert page.is_hidden("#other-map")
    choose(page, "1")
    page.fill("#new-name", "Top")
    press(page, "Rename")
    assert "is a marker of region 1 (here “Top”), before your edits." in show(page, "496.339")


@pytest.fixture
def ions():
    """The first three mark the upper part, and the last is too rare to keep."""
    values = np.random.default_rng(0).lognormal(3, 0.3, (400, 20))
    values[:220, :3] *= 4
    values[2:, -1] = 0
    image = as_image(values, 20)
    image.var_names = ["797.593", "798.541", "782.567", *(f"{500.1 + 7 * ion:.3f}" for ion in range(16)), "798.912"]
    return image


def test_a_typed_mass_names_every_ion_near_it(ions, write_page, open_page):
    page = open_page(write_page(ions, 2))
    assert show(page, "798") == (
        "m/z 798.541 is a marker of region 1. Also near m/z 798: 797.593, 798.912 (left out of the analysis)."
    )
    assert show(page, "798.91").endswith("quality control left it out of the analysis. This page has no map of it.")
    assert show(page, "782.567, 797.59").count("is a marker") == 2
    assert show(page, "900") == "No ion of this sample is listed at m/z 900. The nearest is 798.912."
    assert show(page, "PC(34:1)").startswith("“PC(34:1)” was not looked for, since no table was given")


def test_an_ion_is_found_by_its_compound_and_shown_with_its_identity(ions, write_page, open_page, tmp_path):
    def identify(findings):
        matches = [("798.541", "PC(34:1)", "+K", 0.05, True), ("782.567", "PC(34:1)", "+Na", 0.5, True)]
        tables, facts = (
            findings.tables,
            {"polarity": "positive", "n_unread": 0, "caveat": "", "ppm": 5, "n_compounds": 1, "adducts": []},
        )
        tables["identities"] = pd.DataFrame(matches, columns=["feature", "putative_name", "adduct", "fdr", "best"])
        findings.adata.uns["regionwise"]["identities"] = facts | {"is_polarity_inferred": False}
        for name in ("ions", "markers", "subregion_markers"):
            passes = tables[name]["feature"] == "798.541"
            tables[name]["identity"] = np.where(passes, "PC(34:1) [M+K]+", "")
            tables[name]["identity_fdr"] = np.where(passes, 0.05, np.nan)

    page, identity = open_page(write_page(ions, 2, identify)), "putative PC(34:1) [M+K]+, FDR 0.05"
    assert f"798.541 ({identity})" in choose(page, "1")
    for typed in ("PC(34:1)", "pc 34:1", "PC(34:1) [M+K]+", "PC(34:1)+K"):
        assert show(page, typed) == (
            f"m/z 798.541 ({identity}) is a marker of region 1. Putative matches of PC(34:1): "
            "798.541 (+K, FDR 0.05), 782.567 (+Na, FDR 0.5; not accepted as its identity)."
        )
    record_writing(page)
    downloaded(page, "#save", tmp_path)
    assert page.evaluate("written").count(identity) == 2
    assert show(page, "PC(36:1)") == "No ion was matched to a compound with the name “PC(36:1)”."
    assert show(page, "PC").endswith("Names that contain it: PC(34:1).")
    page.fill("#markers-search", "pc 34:1")
    assert settle(page).locator("#markers th").all_inner_texts()[2:4] == ["Putative identity", "Its FDR"]
    assert "798.541\tPC(34:1) [M+K]+\t0.05" in page.inner_text("#markers tbody")


def noise(side):
    counts = np.random.default_rng(0).poisson(20, (side * side, 40)).astype(np.float32)
    adata = AnnData(counts, obsm={"spatial": square_lattice(side, side)})
    adata.var_names = [f"g{gene}" for gene in range(40)]
    return adata


def test_what_was_not_tested_is_not_said_to_have_shown_nothing(write_page, open_page):
    adata = noise(12)
    page = open_page(write_page(adata, 1))
    assert "No markers were tested, since there is only one region." in page.inner_text("main")
    assert show(page, "g1") == "g1 was measured, but not tested as a marker, since there is only one region."
    assert "Markers: not tested" in choose(page, "1")
    assert page.inner_text("#names tr:last-child").endswith("Unnamed\tNot tested, since there is no other region.")
    assert titles(page) == {"1": 144}
    assert "All 40 genes were tested, and none was found to vary" in page.inner_text("main")

    page = open_page(write_page(noise(5)[:12].copy(), 1))
    assert "the section has too few spots" in page.inner_text("#no-patterns")

    adata.obs["part"] = np.where(np.arange(144) < 24, "Rim", "Core")
    page = open_page(write_page(adata, "part"))
    assert "Every region was tested, and no marker was found." in page.inner_text("main")
    assert "Not tested, with fewer than 40 spots of tissue away from a boundary: region Rim." in page.text_content(
        "#within"
    )
    assert "No pattern was found within the regions that were tested." in page.text_content("#within")


def test_a_table_says_when_its_file_has_more_rows(reports, report):
    page, markers = report(), read_tsv(reports / "samples/slide/markers.tsv")
    shown, others = markers["marker"].sum(), (~markers["marker"]).sum()
    assert search(page, "markers", "Even")[1].startswith(
        f"None of the {shown} rows here matches. markers.tsv has {others:,} more, which are not markers."
    )
    assert search(page, "spatial_features", "Even")[1].endswith("Even was tested, and no pattern was found.")
    page.select_option("#markers-region", "2")
    assert "of the other regions' rows match" in search(page, "markers", markers["feature"][0])[1]


def test_a_cohort_without_replicates_says_that_nothing_was_tested(reports, open_page):
    page = open_page(reports / "joint/report.html")
    assert page.inner_text("#verdict").startswith("Nothing was tested")
    assert "No gene set was tested, since no gene was." in page.inner_text("main")
    assert "not tested\tdescriptive" in page.inner_text("#conditions")


def test_a_cohorts_search_finds_every_row_of_its_file(reports, open_page, tmp_path, monkeypatch):
    monkeypatch.setattr("regionwise.report.tables.MOST_ROWS", 10)
    whole = as_adata(simulate_slide(square_lattice(12, 12), n_regions=2, n_genes=60, depth=4000, seed=0))
    rng, samples, qc = np.random.default_rng(0), {}, {}
    for name in "abcd":
        own = whole[:, : 59 if name == "d" else 60].copy()
        own.X.data = rng.binomial(own.X.data.astype(int), 0.5).astype(np.float32)
        samples[name], qc[name] = preprocess_with_table(own)
    design = {"condition_of": dict(zip("abcd", "1122", strict=True)), "pair_of": {}, "covariates": {}}
    pooled, qc = rw.detect_joint_regions(samples, n_regions=2), pd.concat(qc, names=["sample"]).reset_index()
    settings = {"design": design, "markers": {}, "enrichment": {}, "seed": 0}
    findings = Findings(pooled, regions_and_search(pooled, qc), settings, {"gene_sets": [], "cell_types": []})
    findings.analyse()
    write_results(findings, "Joint run", "simulated", tmp_path / "report.html", tmp_path)

    page, rows = open_page(tmp_path / "report.html"), findings.tables["conditions"]
    assert page.inner_text("#verdict").startswith(f"In {len(rows)} tests, no genes were found to differ")
    last = rows["feature"].iloc[-1]
    assert search(page, "conditions", last)[0].count(last) == (rows["feature"] == last).sum()
    assert search(page, "conditions", "moderated")[1] == f"1 to 20 of {len(rows)}. "
    assert show(page, "g59").startswith("g59 was left out of the joint run, since not every sample lists it.")
