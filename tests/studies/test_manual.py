import re

import pandas as pd
import pytest
from helpers import ROOT, copy_project

from regionwise.studies.benchmarks.stability import agreement_by_confidence
from regionwise.studies.benchmarks.tuning import left_out_score
from regionwise.studies.manual import TABLES, pages, papers, regions
from regionwise.studies.manual.headline import headline
from regionwise.studies.manual.markdown import block, parse_table
from regionwise.studies.msi.study import SCENARIO

README = (ROOT / "README.md").read_text()


def scores(**by_method):
    rows = [(method, sample, ari) for method, own in by_method.items() for sample, ari in zip("abc", own, strict=False)]
    return pd.DataFrame(rows, columns=["method", "sample", "ari"]).assign(spots="all", ari_unaided=0, ari_merged=1)


def test_the_readmes_figures_are_the_manuals():
    assert block(README, "headline") == headline(lambda name: pages.published(ROOT, name))
    prose = README[README.index("## How well") : README.index("## Limits")].replace(block(README, "headline"), "")
    assert not re.search(r"\d", prose)


@pytest.mark.parametrize("name", TABLES)
def test_every_row_of_the_manuals_tables_is_whole_and_has_a_figure(name):
    text = block((ROOT / "docs" / TABLES[name].page).read_text(), name)
    tables = [parse_table(part) for part in re.findall(r"(?m)(?:^\|.*\n?)+", text)]
    assert tables
    for table in tables:
        assert table.notna().all(axis=None)
        assert table.map(lambda cell: bool(re.search(r"\d", cell))).any(axis=1).all()
        assert not table.map(lambda cell: bool(re.search(r"\b(nan|inf)\b", cell))).any(axis=None)


def test_no_claim_is_reproduced_on_stand_ins():
    rows = [line for line in (ROOT / "docs/reproduction.md").read_text().splitlines() if "| stand-in: " in line]
    assert len(rows) > 10
    assert not [row for row in rows if row.endswith(("| reproduced |", "| differs |"))]


def test_a_study_counts_once_and_a_reimplementation_is_never_the_best_other(tmp_path):
    sheet = pd.DataFrame({"title": list("abc"), "study": ["HER2ST", "HER2ST", "c"]}, list("abc"))
    results = scores(domains=[0.2, 0.4, 0.9], bayesspace=[1, 1, 1], banksy=[0.1, 0.1, 0.5], spagcn=[0.8, 0.6])
    pages.update(copy_project(tmp_path), {"regions": regions.agreement(sheet, results)})
    assert pages.published(tmp_path, "regions").at["SpaGCN", "Mean"] == ""
    shown = parse_table(block((tmp_path / "README.md").read_text(), "headline"))
    assert shown.to_numpy()[:2].tolist() == [["0.60", "0.30, BANKSY, lambda 0.2"], ["0.30", "0.70, SpaGCN"]]


def test_methods_of_the_msi_study_are_compared_on_the_same_scenarios():
    runs = {("none", "gmm"): [0.2, 0.6, 1], ("none", "domains"): [0.1, 0.7, 0.7], ("tsne", "gmm"): [None, 0.4, 0.6]}
    rows = [
        (2, 1, "normal", scenario, *run, ari)
        for run, own in runs.items()
        for scenario, ari in zip(("VarMod_0", "VarMod_0_5", "VarMod_5_5"), own, strict=True)
    ]
    medians = pd.DataFrame(rows, columns=[*SCENARIO, "reduction", "method", "ari"]).dropna()
    assert parse_table(papers.msi_study(None, medians)).reset_index().to_numpy().tolist() == [
        ["GMM", "0.60", "0.80", "0.20"],
        ["t-SNE, then GMM", "", "0.50", ""],
        ["`domains`", "0.50", "0.70", "0.10"],
    ]


def test_a_left_out_study_has_no_say_in_its_own_value():
    by_study = pd.DataFrame({"a": [1, 0], "b": [0.2, 0.3], "c": [0.2, 0.3]})
    assert left_out_score(by_study) == pytest.approx((0 + 0.2 + 0.2) / 3)


def test_agreement_is_split_by_confidence():
    spots = pd.DataFrame({"labels": 0, "confidence": range(7), "truth": [1, 1, 0, 2, -1, 0, 0]})
    shares = agreement_by_confidence(*spots.to_numpy().T)
    assert shares == {"low": 0, "middle": 0.5, "high": 1}
