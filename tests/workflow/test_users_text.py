import anndata
import openpyxl
import pandas as pd
import pytest
from helpers import settle, small_table, snakemake, write_sheet

from regionwise.io.tsv import read_tsv

NAMES = ["010", "NA", "two words", "Gewebe_ü", "<script>", "=1+1", "</script><script>alert(1)</script>", r"$\x$"]
SAMPLES = ["010", "NA", "Gewebe_ü &lt; 2", "=1+1"]
FULL = SAMPLES[2]  # the one sample that goes all the way, to keep the test short


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("text"), small_table()
    table[table.columns[: len(NAMES)]] += 5000 * (pd.RangeIndex(len(table)) < 72)[:, None]
    table.rename(columns=dict(zip(table, NAMES, strict=False))).to_csv(folder / "my counts.csv")
    pd.DataFrame({"spot": table.index, "label": NAMES * 18}).to_csv(folder / "labels.csv", index=False, quoting=1)
    (folder / "sets.gmt").write_text("\t".join(["=SUM(A1)<b>", "", *NAMES]), encoding="utf-8")
    rows = [
        {"sample": name, "path": "my counts.csv", "labels": "labels.csv", "n_regions": 2, "condition": NAMES[i % 2]}
        for i, name in enumerate(SAMPLES)
    ]
    targets = [f"results/samples/{FULL}/{file}" for file in ("report.html", "tables.xlsx", "figures/features.png")]
    sheet = write_sheet(folder / "sheet.tsv", *rows)
    snakemake(folder, "joint", *targets, samples=sheet, gene_sets=[folder / "sets.gmt"], figures={"features": NAMES})
    return folder / "results"


def test_tables_keep_every_name(results):
    folder = results / "samples" / FULL
    assert sorted(path.name for path in (results / "samples").iterdir()) == sorted(SAMPLES)
    assert list(read_tsv(results / "joint/regions.tsv")["sample"].unique()) == SAMPLES
    assert set(read_tsv(results / "joint/conditions.tsv").itertuples(index=False)).pop()[2:4] == ("NA", "010")
    assert set(read_tsv(folder / "regions.tsv")["label"]) == set(NAMES)
    assert set(read_tsv(folder / "markers.tsv").query("marker")["feature"]) >= set(NAMES)
    assert list(anndata.read_h5ad(folder / "result.h5ad").var_names[: len(NAMES)]) == NAMES


def test_the_workbook_holds_them_as_text(results):
    book = openpyxl.load_workbook(results / "samples" / FULL / "tables.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.value for cell in cells if cell.data_type == "s"} >= {*NAMES, "=SUM(A1)<b>"}
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_the_page_shows_them_as_text(results, open_page):
    page = open_page(results / "samples" / FULL / "report.html")
    assert page.inner_text("h1") == FULL
    assert set(page.locator("#markers td:nth-child(2)").all_inner_texts()) >= set(NAMES)
    page.select_option("#layer", label="Supplied labels")
    assert settle(page).locator("#legend div").all_inner_texts() == sorted(NAMES)
    for name in NAMES:
        page.locator("#markers td:nth-child(2)").get_by_role("button", name=name, exact=True).click()
        assert settle(page).inner_text("#answer").startswith(f"{name} is a marker")
