import json

import anndata
import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import as_adata
from platform_files import XY, merscope, xenium

import regionwise as rw
from regionwise.io.exports import prepare_for_plotting, write_cell_groups, write_loupe
from regionwise.io.geojson import write_outlines
from regionwise.io.notes import image_transform
from regionwise.io.transformations import transformed
from regionwise.io.workbook import write_workbook
from regionwise.simulate.slides import simulate_slide, square_lattice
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


def test_xenium_explorer_gets_the_instruments_ids(tmp_path):
    write_cell_groups(pd.DataFrame({"cell_id": ["ab-1", "ac-1"], "region": ["1", "NA"]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'cell_id,group\nab-1,1\nac-1,"NA"\n'


@pytest.mark.parametrize(
    ("write", "name", "text", "pixels"),
    [
        (xenium, "notes.txt", "", XY / 0.2125),
        (xenium, "experiment.xenium", '{"pixel_size": 0.25}', XY * 4),
        (
            merscope,
            "images/micron_to_mosaic_pixel_transform.csv",
            "9 0 40\n0 9.5 -3\n0 0 1\n",
            XY * [9, 9.5] + [40, -3],
        ),
        (
            merscope,
            "images/manifest.json",
            '{"bbox_microns": [-10, 0, 100, 100], "mosaic_width_pixels": 1100, "mosaic_height_pixels": 900}',
            XY * [10, 9] + [100, 0],
        ),
    ],
)
def test_the_way_to_the_images_pixels_is_read(tmp_path, write, name, text, pixels):
    (write(tmp_path / "in") / name).parent.mkdir(exist_ok=True)
    (tmp_path / "in" / name).write_text(text)
    adata = rw.read(tmp_path / "in")
    np.testing.assert_allclose(transformed(adata.obsm["spatial"], image_transform(adata)), pixels)


def two_samples():
    """The first gene is too rare to be kept in the first sample."""
    samples = {
        name: as_adata(simulate_slide(square_lattice(12, 12), n_genes=40, seed=i)) for i, name in enumerate("ba")
    }
    samples["b"].X = samples["b"].X.toarray()
    samples["b"].X[:, 0] = np.where(np.arange(144) % 50 == 0, np.arange(144) + 1, 0)
    return {name: rw.preprocess(adata, min_spots=5) for name, adata in samples.items()}


def test_a_stored_result_keeps_its_dropped_genes_outside_obsm_for_a_joint_run(tmp_path):
    samples = two_samples()
    samples["b"].write_h5ad(tmp_path / "result.h5ad")
    stored = anndata.read_h5ad(tmp_path / "result.h5ad")
    assert "g0" not in stored.var_names
    assert all(isinstance(array, np.ndarray) and array.shape[1] <= 2 for array in stored.obsm.values())
    for first in (stored, samples["b"]):
        joint = rw.detect_joint_regions(samples | {"b": first[50:].copy()})
        assert joint[:94, "g0"].X.toarray()[[0, 1, 50], 0].tolist() == [51, 0, 101]
    del stored.uns["dropped_values"]
    with pytest.raises(rw.InputError, match="no longer holds the values"):
        rw.detect_joint_regions(samples | {"b": stored})


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_scanpy_plots_each_sample_of_a_joint_result(tmp_path):
    import scanpy as sc

    prepare_for_plotting(joint := rw.detect_joint_regions(two_samples()))
    joint.write_h5ad(tmp_path / "result.h5ad")
    stored = anndata.read_h5ad(tmp_path / "result.h5ad")
    for name in "ab":
        [ax] = sc.pl.spatial(stored[stored.obs["sample"] == name].copy(), color="region", library_id=name, show=False)
        assert len(ax.collections[0].get_paths()) == 144
