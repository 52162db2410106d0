import json

import numpy as np
import pandas as pd
import pytest
from helpers import as_adata

import regionwise as rw
from regionwise.api.results import outlines_of
from regionwise.io.geojson import write_outlines
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide, square_lattice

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
