import shutil

import pytest
from helpers import ROOT, snakemake
from sklearn.metrics import adjusted_rand_score

from regionwise.io.tsv import read_tsv


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project, so that tests can edit it, with a finished demo."""
    root = tmp_path_factory.mktemp("checkout")
    for folder in ("src", "workflow", "scripts", "envs", "config", "resources", "profiles"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "Snakefile", root)
    snakemake(root, root=root)
    return root


def test_the_planted_regions_markers_and_gene_sets_are_found(checkout):
    folder = checkout / "results/samples/demo"
    regions = read_tsv(folder / "regions.tsv").query("region != 'isolated'")
    assert adjusted_rand_score(regions["label"], regions["region"]) > 0.9
    truth = regions.groupby("region")["label"].agg(lambda labels: labels.mode()[0])
    markers = read_tsv(folder / "markers.tsv").query("marker")
    assert (markers["feature"].str[0] == markers["region"].map(truth)).mean() > 0.9
    best = read_tsv(folder / "enrichment.tsv").groupby("region")["term"].first()
    assert best.to_dict() == ("Programme " + truth).to_dict()
    assert len(list(folder.glob("figures/*.png"))) == len(list(folder.glob("figures/*.pdf"))) == 6


def test_a_second_run_does_nothing(checkout):
    assert "Nothing to be done" in snakemake(checkout, root=checkout).output


def test_a_setting_reruns_only_what_depends_on_it(checkout):
    jobs = snakemake(checkout, "-n", root=checkout, markers={"min_fold_change": 2}).jobs
    assert {"find_markers", "enrich"} <= set(jobs)
    assert not {"read", "preprocess", "detect_regions", "impute"} & set(jobs)


@pytest.mark.parametrize(
    ("module", "reruns", "stays"),
    [
        ("plot/volcano.py", "draw_sample_figure", {"find_markers", "impute", "select_features"}),
        ("denoise/base.py", "impute", {"detect_regions", "find_markers", "enrich"}),
        ("annotate/markers.py", "find_markers", {"detect_regions", "impute"}),
        ("spatial/neighbours.py", "detect_regions", {"simulate_visium", "read"}),
    ],
)
def test_an_edit_reruns_only_what_depends_on_it(checkout, module, reruns, stays):
    path = checkout / "src/regionwise" / module
    original = path.read_text()
    path.write_text(original + "\nEDITED = True\n")
    jobs = snakemake(checkout, "-n", root=checkout).jobs
    path.write_text(original)
    assert reruns in jobs
    assert not stays & set(jobs)


def test_the_msi_demo_is_masked_and_divided(checkout):
    folder = checkout / "results/samples/demo_msi"
    regions = read_tsv(folder / "regions.tsv")
    tissue = regions.query("region not in ('filtered', 'isolated')")
    assert len(regions) == 44 * 56
    assert (tissue["label"] != "off tissue").all()
    assert adjusted_rand_score(tissue["label"], tissue["region"]) > 0.9
    assert read_tsv(folder / "markers.tsv").query("marker").groupby("region").size().tolist() == [10, 10, 10]
    assert read_tsv(folder / "variograms.tsv")["region"].nunique() == 3
