import json

import numpy as np
import pandas as pd
import pytest
from helpers import as_adata

import regionwise as rw
from regionwise.analyses.shown import outlines_of
from regionwise.io.geojson import write_outlines
from regionwise.io.tsv import write_tsv
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide, square_lattice
from regionwise.simulate.visium import write_space_ranger

PLACES = {
    "hexagonal": hexagonal_lattice(16, 16),
    "square": square_lattice(16, 16),
    "cells": np.random.default_rng(0).uniform(0, 16, (256, 2)),
}


def prepared(places="square"):
    adata = as_adata(simulate_slide(PLACES[places], n_regions=3, n_genes=100))
    adata.obs_names = [f"s{i}" for i in range(256)]
    return rw.preprocess(adata)


def test_one_area_from_loupe_gets_markers_against_the_rest(tmp_path):
    adata = prepared()
    drawn = adata.obs.query("truth == 0")
    pd.DataFrame({"Barcode": drawn.index, "My areas": "Tumour edge"}).to_csv(tmp_path / "a.csv", index=False)
    rw.assign_regions(adata, tmp_path / "a.csv")
    assert adata.obs["region"].value_counts().to_dict() == {"Tumour edge": len(drawn), "unassigned": 256 - len(drawn)}
    markers = rw.find_markers(adata).query("marker")
    raised = simulate_slide(PLACES["square"], n_regions=3, n_genes=100).programmes.marks == 0
    assert (set(markers["region"]), set(markers["feature"])) == ({"Tumour edge"}, set(adata.var_names[raised]))


def test_a_column_of_the_input():
    adata = prepared()
    adata.obs["Region"] = adata.obs["truth"].replace(2, np.nan)
    rw.assign_regions(adata, "region")
    assert adata.obs["region"].tolist() == adata.obs["truth"].map({0: "0", 1: "1", 2: "unassigned"}).tolist()


@pytest.mark.parametrize("places", PLACES)
def test_our_outlines_give_back_the_same_labels(tmp_path, places):
    adata = prepared(places)
    adata.obs["region"] = labels = np.random.default_rng(0).choice(["1", "2", "my <own>", "unassigned"], 256)
    write_outlines(outlines_of(adata), tmp_path / "a.geojson")
    rw.assign_regions(adata, tmp_path / "a.geojson")
    assert adata.obs["region"].tolist() == labels.tolist()


def test_qupaths_nested_annotations(tmp_path):
    def box(side, **properties):
        ring = [[-0.5, -0.5], [side, -0.5], [side, side], [-0.5, side], [-0.5, -0.5]]
        return {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}, "properties": properties}

    features = [
        box(1.5, name="Gland"),
        box(4.5, name="A 1", classification={"name": "Tumor"}),
        box(1, objectType="cell"),
    ]
    (tmp_path / "a.geojson").write_text(json.dumps(features))
    rw.assign_regions(adata := prepared(), tmp_path / "a.geojson")
    assert adata.obs["region"].value_counts().to_dict() == {"unassigned": 231, "Tumor": 21, "Gland": 4}


def test_an_edited_table_of_names_renames_and_merges_unless_it_is_stale(tmp_path):
    adata = prepared()
    rw.detect_regions(adata)
    before, tree = adata.obs["region"].astype(str), adata.uns["regionwise"]["regions"]["tree"]
    tree.assign(name="x", spots=5).to_csv(tmp_path / "names.csv", index=False)
    with pytest.raises(rw.InputError, match="not those that are found now"):
        rw.assign_regions(adata, tmp_path / "names.csv")
    tree.assign(name=["fat", "stroma", "fat"]).to_csv(tmp_path / "names.csv", index=False)
    rw.assign_regions(adata, tmp_path / "names.csv")
    assert adata.obs["region"].tolist() == before.map({"1": "fat", "2": "stroma", "3": "fat"}).tolist()


def rectangle(low, high, kind, **more):
    (left, top), (right, bottom) = low, high
    ring = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
    properties = {"objectType": "annotation", "classification": {"name": kind}}
    return {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}, "properties": properties, **more}


def halves(path, scale=1, shift=0, reach=16.5):
    corners = np.array([[16 - reach, 16 - reach], [8, reach], [8, 16 - reach], [reach, reach]]) * scale + shift
    path.write_text(json.dumps([rectangle(*corners[:2], "Tumor"), rectangle(*corners[2:], "Stroma")]))
    return path


def with_image(scale=1 / 0.2125, shift=0):
    adata = prepared("cells")
    adata.uns["regionwise"]["to_image"] = np.array([[scale, 0, shift], [0, scale, shift]])
    return adata


@pytest.mark.parametrize(
    ("image", "drawn"),
    [
        ((4.7, 0), (4.7, 0)),
        ((9.3, 40), (9.3, 40)),
        ((4.7, 0), (1, 0)),
        ((4.7, 0), (1, 0, 1e4)),
        ((4.7, 0), (4.7, 0, 99)),
    ],
)
def test_outlines_may_be_in_the_images_pixels_or_in_the_cells_unit(tmp_path, image, drawn):
    rw.assign_regions(adata := with_image(*image), halves(tmp_path / "a.geojson", *drawn))
    assert adata.obs["region"].tolist() == np.where(adata.obsm["spatial"][:, 0] < 8, "Tumor", "Stroma").tolist()


def test_qupaths_own_files_and_ours_are_in_pixels_even_in_the_images_corner(tmp_path):
    adata = with_image(4)
    expected = np.where((adata.obsm["spatial"] < 3).all(axis=1), "Duct", "unassigned").tolist()
    drawn = rectangle((0, 0), (12, 12), "Duct", id="0b3c2a1e-6f0d-4c57-9a53-7d1f2e8b4c90")
    (tmp_path / "a.geojson").write_text(json.dumps(drawn))
    rw.assign_regions(adata, tmp_path / "a.geojson")
    assert adata.obs["region"].tolist() == expected
    write_outlines(outlines_of(adata), tmp_path / "b.geojson", adata.uns["regionwise"]["to_image"])
    rw.assign_regions(adata, tmp_path / "b.geojson")
    assert adata.obs["region"].tolist() == expected


@pytest.mark.parametrize(
    ("scale", "shift", "cause"),
    [(4.7, 0, "far larger than the tissue"), (0.12, 0, "if they were in micrometres"), (1, 50, "no outline holds")],
)
def test_outlines_in_another_unit_or_place_are_refused(tmp_path, scale, shift, cause):
    adata = prepared("cells")
    adata.uns["regionwise"]["microns_per_unit"] = 0.12
    with pytest.raises(rw.InputError, match=f"another unit, or of another slide: .*{cause}"):
        rw.assign_regions(adata, halves(tmp_path / "a.geojson", scale, shift))


def test_one_core_takes_its_outline_from_those_of_the_whole_slide(tmp_path):
    cores = [rectangle((x - 1, x - 1), (x + 17, x + 17), f"Core {x}") for x in (0, 40, 80)]
    (tmp_path / "a.geojson").write_text(json.dumps(cores))
    rw.assign_regions(adata := prepared(), tmp_path / "a.geojson")
    assert set(adata.obs["region"]) == {"Core 0"}


@pytest.mark.parametrize(
    ("region", "changes", "expected"),
    [
        ("1", {"classification": {"name": "Region 2"}}, "2"),
        ("1", {"classification": {"name": "Region 2"}, "metadata": None}, "2"),
        ("1", {"classification": {"name": "Tumor"}}, "Tumor"),
        ("1", {"name": "Duct"}, "Duct"),
        ("1", {"name": None, "metadata": None}, "1"),
        ("fat", {"classification": {"name": "Region 2"}}, "2"),
        ("fat", {"name": "Duct"}, "Duct"),
        ("Region 1", {}, "Region 1"),
    ],
)
def test_what_was_changed_in_qupath_counts(tmp_path, region, changes, expected):
    adata = prepared()
    adata.obs["region"] = region
    write_outlines(outlines_of(adata), path := tmp_path / "a.geojson")
    content = json.loads(path.read_text())
    content["features"][0]["properties"] |= changes
    path.write_text(json.dumps(content))
    rw.assign_regions(adata, path)
    assert set(adata.obs["region"]) == {expected}


@pytest.mark.parametrize("name", ["NA", "null", "N/A", "NaN"])
def test_a_region_named_like_a_missing_value_comes_back(tmp_path, name):
    adata = prepared()
    write_tsv(pd.DataFrame({"spot": adata.obs_names, "region": [name, "1"] * 128}), tmp_path / "regions.tsv")
    rw.assign_regions(adata, tmp_path / "regions.tsv")
    assert adata.obs["region"].tolist() == [name, "1"] * 128


@pytest.fixture
def visium(tmp_path):
    """A slide's folder, its preprocessed spots, and a table of all its spots. Quality control drops a fifth."""
    write_space_ranger(tmp_path / "slide", simulate_slide(PLACES["hexagonal"], n_genes=60))
    adata = rw.read(tmp_path / "slide")
    table = pd.DataFrame(adata.obsm["spatial"], adata.obs_names.rename("spot"), ["x", "y"]).assign(region="a")
    adata.obs["in_tissue"] = np.arange(256) >= 50
    return tmp_path / "slide", rw.preprocess(adata), table


def elsewhere(table, n):
    """Rows for barcodes that this slide lacks."""
    barcodes = ["".join(letters) + "-1" for letters in np.random.default_rng(1).choice(list("ACGT"), (n, 16))]
    return table.sample(n, replace=True, random_state=0).set_axis(pd.Index(barcodes, name="spot"))


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.assign(x=table.x + 130, y=table.y - 60),
        lambda table: pd.concat([table[-2:], elsewhere(table, 300)]),
        lambda table: pd.concat([table[100:], elsewhere(table, 120)])[["region"]],
    ],
    ids=["other places", "two rows match", "other tissue"],
)
def test_a_table_of_another_slide_is_refused_as_regions_and_as_labels(tmp_path, visium, change):
    folder, adata, table = visium
    change(table).to_csv(tmp_path / "a.csv")
    with pytest.raises(rw.InputError, match="seems to be of another slide"):
        rw.assign_regions(adata, tmp_path / "a.csv")
    with pytest.raises(rw.InputError, match="seems to be of another slide"):
        rw.read(folder, labels=tmp_path / "a.csv")


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table[-3:],
        lambda table: table[:60][["region"]],
        lambda table: pd.concat([table, elsewhere(table, 4_000)])[["region"]],
        lambda table: table.assign(x=(0.3 * table.y).round(1), y=(0.3 * table.x).round(1)),
        lambda table: table.assign(x=(table.x / 50).round() - 4, y=(table.y / 86.6).round() - 2),
    ],
    ids=["a few", "mostly dropped", "whole array", "transposed in a small image", "array positions"],
)
def test_a_table_of_this_slide_may_list_fewer_spots_or_more(tmp_path, visium, change):
    _, adata, table = visium
    (table := change(table)).to_csv(tmp_path / "a.csv")
    rw.assign_regions(adata, tmp_path / "a.csv")
    np.testing.assert_array_equal(adata.obs["region"] == "a", adata.obs_names.isin(table.index))


def test_an_accent_is_one_name_however_it_is_encoded(tmp_path):
    (tmp_path / "a.csv").write_text("spot,region\ns0,M\u00e9dulla\ns1,Me\u0301dulla\n", encoding="utf-8")
    rw.assign_regions(adata := prepared(), tmp_path / "a.csv")
    assert adata.obs["region"][:2].tolist() == ["M\u00e9dulla"] * 2
