import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from helpers import ROOT, settle, small_table, snakemake, tooltip_at, write_sheet
from matplotlib.path import Path
from sklearn.metrics import adjusted_rand_score

from regionwise.io.tsv import read_tsv


def test_the_planted_regions_markers_and_gene_sets_are_found(checkout):
    folder = checkout / "results/samples/demo"
    regions = read_tsv(folder / "regions.tsv")
    assert adjusted_rand_score(regions["label"], regions["region"]) > 0.9
    truth = regions.groupby("region")["label"].agg(lambda labels: labels.mode()[0])
    markers = read_tsv(folder / "markers.tsv").query("marker")
    assert (markers["feature"].str[0] == markers["region"].map(truth)).mean() > 0.9
    best = read_tsv(folder / "enrichment.tsv").groupby("region")["term"].first()
    assert best.to_dict() == ("Programme " + truth).to_dict()
    assert len(list(folder.glob("figures/*.png"))) == len(list(folder.glob("figures/*.pdf"))) == 10


def test_a_second_run_does_nothing(checkout):
    assert "Nothing to be done" in snakemake(checkout, root=checkout).output


def test_a_setting_reruns_only_what_depends_on_it(checkout):
    jobs = snakemake(checkout, "-n", root=checkout, markers={"min_fold_change": 2}).jobs
    assert {"annotate_st", "report_st"} <= set(jobs)
    assert not {"read", "preprocess", "detect_regions", "impute"} & set(jobs)


@pytest.mark.parametrize(
    ("module", "reruns", "stays"),
    [
        ("plot/volcano_plots.py", "report_st", {"annotate_st", "impute"}),
        ("report/templates/scripts/map.js", "report_st", {"annotate_st"}),
        ("analyses/names.py", "annotate_st", {"detect_regions", "impute"}),
        ("regions/domains/mixture.py", "detect_regions", set()),
        ("studies/mist/claims.py", None, {"report_st"}),
    ],
)
def test_an_edit_reruns_only_what_depends_on_it(checkout, module, reruns, stays):
    path = checkout / "src/regionwise" / module
    original = path.read_text()
    path.write_text(original + "\nchanged = 1\n")
    jobs = snakemake(checkout, "-n", root=checkout).jobs
    path.write_text(original)
    assert reruns in jobs if reruns else not jobs
    assert not stays & set(jobs)


def test_newer_dates_on_the_code_rerun_nothing(checkout):
    files = [*checkout.glob("src/**/*.py"), *checkout.glob("scripts/**/*.py")]
    for file in files:
        file.touch()
    assert min(file.stat().st_mtime for file in files) > (checkout / "results/index.html").stat().st_mtime
    assert "Nothing to be done" in snakemake(checkout, "-n", root=checkout).output


def test_a_users_run_loads_no_study_rule(checkout, tmp_path):
    root = shutil.copytree(checkout, tmp_path / "checkout", ignore=shutil.ignore_patterns("results", ".snakemake"))
    (root / "workflow/rules/studies/all.smk").write_text("raise SystemExit('regionwise: loaded')")
    assert snakemake(tmp_path, "-n", "joint", root=root).jobs["joint_regions"] == 1
    assert snakemake(tmp_path, "-n", "msi_fig1", root=root, check=False).messages == ["loaded"]


def test_a_new_reader_and_a_new_analysis_take_a_file_and_a_line_each(checkout, tmp_path):
    """The examples of docs/development.md, in a checkout whose library is not the installed one."""
    root = shutil.copytree(checkout, tmp_path / "checkout", ignore=shutil.ignore_patterns("results", ".snakemake"))
    manual = (ROOT / "docs/development.md").read_text()
    for name, table in (("io/readers/npz.py", "io/readers"), ("analyses/depth.py", "analyses")):
        code, line = re.search(rf"(?s)# src/regionwise/{name}\n(.*?)```.*?```\n(.*?)```", manual).groups()
        (root / "src/regionwise" / name).write_text(code)
        index = root / "src/regionwise" / table / "__init__.py"
        opening = "READERS = {\n" if "readers" in table else "ANALYSES = {\n"
        index.write_text(index.read_text().replace(opening, opening + line))
    table = small_table()
    xy = np.array([name.split("x") for name in table.index], float)
    np.savez(tmp_path / "a.npz", counts=table.to_numpy(), genes=list(table), xy=xy)
    sheet = write_sheet(tmp_path / "sheet.tsv", {"sample": "a", "path": "a.npz"})
    snakemake(tmp_path, root=root, samples=sheet, joint=True)
    for folder in (tmp_path / "results/samples/a", tmp_path / "results/joint"):
        expected = table.sum(axis=1).groupby(read_tsv(folder / "regions.tsv")["region"].to_numpy()).median()
        assert read_tsv(folder / "depth.tsv")["total_counts"].tolist() == expected.tolist()
        assert "<h2>Depth</h2>" in (folder / "report.html").read_text()


def test_the_msi_demo_is_masked_and_divided(checkout):
    folder = checkout / "results/samples/demo_msi"
    regions = read_tsv(folder / "regions.tsv")
    tissue = regions.query("region not in ('filtered', 'isolated')")
    assert len(regions) == 44 * 56
    assert (tissue["label"] != "off tissue").all()
    assert adjusted_rand_score(tissue["label"], tissue["region"]) > 0.9
    assert read_tsv(folder / "markers.tsv").query("marker").groupby("region").size().tolist() == [10, 10, 10]
    assert read_tsv(folder / "variograms.tsv")["region"].nunique() == 3


def test_snakemakes_own_report_has_the_captions(checkout, tmp_path):
    snakemake(checkout, "--report", tmp_path / "report.html", root=checkout)
    assert "Markers are red" in (tmp_path / "report.html").read_text()


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_scanpy_plots_the_result_as_it_is(checkout):
    for sample in ("demo", "demo_msi"):
        adata = sc.read_h5ad(checkout / f"results/samples/{sample}/result.h5ad")
        with pytest.warns(FutureWarning):
            [ax] = sc.pl.spatial(adata, color="region", show=False)
        assert len(ax.images) == 1
        assert len(ax.collections[0].get_paths()) == adata.n_obs


def test_outlines_are_in_image_pixels_and_loupe_gets_every_barcode(checkout):
    folder = checkout / "results/samples/demo"
    regions, loupe = read_tsv(folder / "regions.tsv"), pd.read_csv(folder / "loupe.csv", dtype=str)
    assert loupe.to_dict("list") == {"Barcode": list(regions["spot"]), "Region": list(regions["region"])}
    pixels = pd.read_csv(checkout / "results/simulated/visium/spatial/tissue_positions.csv", index_col=0)
    points = pixels.loc[regions["spot"], ["pxl_col_in_fullres", "pxl_row_in_fullres"]]
    for feature in json.loads((folder / "regions.geojson").read_text())["features"]:
        inside = (
            sum(
                Path(ring).contains_points(points) for polygon in feature["geometry"]["coordinates"] for ring in polygon
            )
            % 2
        )
        assert ((regions["region"] == feature["properties"]["name"]) == inside).all()


def test_the_report_works_offline_in_a_browser(checkout, open_page):
    page = open_page(checkout / "results/index.html")
    page.get_by_role("link", name="demo", exact=True).first.click()
    page.wait_for_url("**/report.html")
    spot, region = tooltip_at(settle(page), 0.5, 0.5)[:2]
    expected = read_tsv(checkout / "results/samples/demo/regions.tsv").set_index("spot").at[spot, "region"]
    assert region.startswith(f"Region {expected}: High ")
    page.fill("#enrichment-search", "programme b")
    assert settle(page).locator("#enrichment tbody tr td:nth-child(3)").all_inner_texts() == ["Programme B"]
    assert "did not inflate" in page.inner_text("#methods")
