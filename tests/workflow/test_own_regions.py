import json

import anndata
import pandas as pd
import pytest
from helpers import small_table, snakemake, write_sheet

from regionwise.io.tsv import read_tsv


@pytest.mark.slow
def test_a_hand_edit_is_followed_throughout_and_kept_and_can_go_in_the_sheet(tmp_path):
    small_table().to_csv(tmp_path / "a.csv")
    sheet, folder = write_sheet(tmp_path / "s.tsv", {"sample": "a", "path": "a.csv"}), tmp_path / "results/samples/a"
    snakemake(tmp_path, samples=sheet)
    edited, leading = read_tsv(folder / "regions.tsv"), read_tsv(folder / "markers.tsv").query("region == '2'").iloc[0]
    edited = edited[edited["region"] == "2"].assign(region="Lumen")
    edited.to_csv(folder / "regions.tsv", sep="\t", index=False)

    def assert_follows_the_edit():
        assert read_tsv(folder / "markers.tsv").iloc[0][["region", "feature"]].tolist() == ["Lumen", leading["feature"]]
        assert read_tsv(folder / "region_tree.tsv")[["region", "spots"]].to_numpy().tolist() == [["Lumen", len(edited)]]
        assert set(pd.read_csv(folder / "loupe.csv")["Region"]) == {"Lumen", "unassigned"}
        assert json.loads((folder / "regions.geojson").read_text())["features"][0]["properties"]["name"] == "Lumen"
        spots = anndata.read_h5ad(folder / "result.h5ad").obs
        assert "confidence" not in spots
        assert list(spots.index[spots["subregion"] == "Lumen"]) == list(edited["spot"])
        assert "Regions were found" not in (folder / "report.html").read_text()

    snakemake(tmp_path, samples=sheet)
    assert_follows_the_edit()
    [copy] = tmp_path.glob("results/edited/a/*.tsv")
    snakemake(tmp_path, samples=write_sheet(sheet, {"sample": "a", "path": "a.csv", "regions": copy}))
    assert_follows_the_edit()
