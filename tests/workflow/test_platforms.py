import json

import anndata
import pandas as pd
import pytest
import shapely
from helpers import snakemake, write_sheet


def test_real_cells_run_to_reports_with_their_controls_and_scale(tmp_path, data, open_page):
    paths = {
        "xenium": "xenium/crop",
        "merscope": "merscope",
        "cosmx": "cosmx",
        "zarr": "spatialdata/xenium_sp_subset.zarr",
    }
    rows = [{"sample": name, "path": data / path} for name, path in paths.items()]
    rows[2]["microns_per_unit"] = "0,12"
    snakemake(tmp_path, samples=write_sheet(tmp_path / "s.tsv", *rows))
    for name, cells, controls in [("xenium", 526, 3), ("merscope", 1058, 39), ("cosmx", 27, 10), ("zarr", 122, 0)]:
        folder = tmp_path / "results/samples" / name
        regions = pd.read_csv(folder / "regions.tsv", sep="\t", dtype=str)["region"]
        assert (len(regions), (regions == "filtered").mean()) == (cells, pytest.approx(0, abs=0.15))
        if controls:
            page = open_page(folder / "report.html")
            assert f"The {controls} controls were left out" in page.inner_text("#controls")
            assert page.get_attribute("#map", "data-scale").endswith(" µm")
    folder = tmp_path / "results/samples/xenium"
    result, groups = anndata.read_h5ad(folder / "result.h5ad"), pd.read_csv(folder / "xenium_explorer.csv", dtype=str)
    assert groups.to_dict("list") == {"cell_id": list(result.obs_names), "group": list(result.obs["region"])}
    assert "dropped_features" not in result.obsm
    for outline in json.loads((folder / "regions.geojson").read_text())["features"]:
        pixels = result.obsm["spatial"][result.obs["region"] == outline["properties"]["metadata"]["region"]] / 0.2125
        assert shapely.intersects_xy(shapely.geometry.shape(outline["geometry"]), pixels).all()
