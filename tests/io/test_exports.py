import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from regionwise.io.exports import write_loupe
from regionwise.io.geojson import write_outlines
from regionwise.io.workbook import write_workbook
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.outlines import region_outlines


@pytest.mark.parametrize("form", ["{}.1", "{}", "{}-1", "slide_{}-1", "{}-1_2"])
def test_loupe_gets_space_rangers_barcodes(tmp_path, form):
    barcodes = ["ACGTACGTACGTACGT", "TTGTACGTACGTACGT"]
    write_loupe(pd.DataFrame({"spot": map(form.format, barcodes), "region": "1"}), tmp_path / "loupe.csv")
    assert pd.read_csv(tmp_path / "loupe.csv")["Barcode"].tolist() == [f"{barcode}-1" for barcode in barcodes]


def test_a_cell_too_long_for_excel_says_that_it_was_cut(tmp_path):
    write_workbook({"terms": pd.DataFrame({"genes": ["Gfap;" * 8000]})}, tmp_path / "a.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx")["terms"]["A2"].value
    assert (len(cell), cell[-11:]) == (32_767, "has it all]")


@pytest.mark.parametrize("unit", [1e-6, 1, 1e4])
def test_outlines_keep_their_shape_in_any_unit_and_have_qupaths_colour(tmp_path, unit):
    [[ring]] = region_outlines(unit * square_lattice(5, 5), np.zeros(25, int))[0]
    write_outlines({"1": [[ring]]}, tmp_path / "a.geojson")
    [feature] = json.loads((tmp_path / "a.geojson").read_text())["features"]
    np.testing.assert_allclose(feature["geometry"]["coordinates"][0][0], ring, atol=1e-7 * unit)
    assert feature["properties"]["classification"] == {"name": "Region 1", "color": [0, 114, 178]}


def test_the_workbook_reads_back_and_points_to_what_it_cannot_hold(tmp_path, monkeypatch):
    monkeypatch.setattr("regionwise.io.workbook._SHEET_ROWS", 3)
    table = pd.DataFrame({"name": ["=1+1", " <ü> & ", ""], "n": [1, 2, 3], "p": [1e-300, np.nan, 0.5], "is": True})
    write_workbook({"a": table, "long": pd.concat([table, table]), "none": table[:0]}, tmp_path / "a.xlsx")
    header = tuple(table)
    assert {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")} == {
        "a": [header, ("=1+1", 1, 1e-300, True), (" <ü> & ", 2, None, True), (None, 3, 0.5, True)],
        "long": [("name",), ("long.tsv has 6 rows, too many for Excel.",)],
        "none": [header],
    }
