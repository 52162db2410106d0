"""What docs/tutorial.md tells its reader to expect."""

import shutil

import pytest
from helpers import snakemake, write_sheet

from regionwise.io.tsv import read_tsv


def test_the_tutorial_holds(data, tmp_path):
    shutil.copy(data / "visium_mouse_brain/Visium_Cortex_varnorm.csv.gz", tmp_path / "brain.csv.gz")
    sheet = write_sheet(tmp_path / "samples.tsv", {"sample": "brain", "path": "brain.csv.gz"})
    snakemake(tmp_path, "results/samples/brain/markers.tsv", samples=sheet)
    spots, tree, markers, varying = (
        read_tsv(tmp_path / f"results/samples/brain/{name}.tsv")
        for name in ("regions", "region_tree", "markers", "spatial_features")
    )
    assert (spots["region"] == "filtered").sum() == 5
    names = tree.set_index("region")["name"]
    assert names[names.index.str.isdigit()].tolist() == [
        *("Neocortex", "Hypothalamus", "Thalamus", "Hippocampus", "Oligodendrocytes")
    ]
    assert names[["1db", "5d", "4d"]].tolist() == ["Striatum, high Ppp1r1b", "Choroid plexus", "High C1ql2, Prox1"]
    row = markers.set_index(["region", "feature"]).loc["4", "Cabp7"]
    assert row[["log2_fold_change", "share_inside", "share_outside"]].tolist() == pytest.approx([2.9, 0.87, 0.3], 0.02)
    assert varying.set_index("feature").at["Folr1", "pattern"] == 6
