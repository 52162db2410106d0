"""config/paper.yaml from downloads to verdicts, on simulated files in place of the real ones."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, copy_project, snakemake, write_sheet
from PIL import Image
from simulated_mirror import write_mirror, write_tumour

from regionwise.io.tsv import read_tsv
from regionwise.studies.plan import DRAWN_BY

pytestmark = pytest.mark.slow

# Fewer and shorter runs, and no peer that needs conda.
SHORTER = {
    "benchmarks": {
        "denoisers": ["mcimpute", "mist", "spknn"],
        "region_methods": ["mist", "kmeans", "leiden"],
        "denoising_peers": [],
        "region_peers": [],
        "seeds": 1,
    },
    "simulation": {"scenarios": ["VarMod_10_10"], "replicates": 1, "design": {"side": 16}},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = copy_project(tmp_path_factory.mktemp("papers"))
    registry = pd.read_csv(ROOT / "resources/downloads.tsv", sep="\t")
    registry.assign(url="", checksum="").to_csv(root / "resources/downloads.tsv", sep="\t", index=False)
    write_mirror(root / "mirror", list(registry["file"]))
    options = {"root": root, "configfile": "paper.yaml", "data_mirror": root / "mirror", **SHORTER}
    figures = [name for name in DRAWN_BY if name != "msi_figs7"]
    snakemake(root, *figures, "reproduction", "results/benchmarks/DLPFC_151507/regions.tsv", **options)

    write_tumour(root / "tumour.img")
    sheet = write_sheet(root / "tumour.tsv", {"sample": "Tumour", "path": "tumour.img"})
    own = {"samples": sheet, "papers": {"msi_tumour": {"sample": "Tumour"}}, "msi": {"filter": {"mask": "density"}}}
    snakemake(root, "msi_figs7", **options, **own)
    return root / "results"


@pytest.mark.parametrize("name", DRAWN_BY)
def test_every_figure_has_marks_across_the_page(results, name):
    """Empty axes and their labels are grey, so colour comes only from data."""
    colour = np.asarray(Image.open(results / f"figures/{name}.png").convert("HSV"))[..., 1] > 60
    assert all(half.mean() > 5e-4 for half in np.array_split(colour, 2, axis=1))


def test_every_claim_that_needs_no_peer_gets_a_value(results):
    claims = read_tsv(results / "reproduction.tsv").set_index("claim")
    lacking = claims.index[claims["ours"].isna()]
    assert lacking.str.contains("MAGIC|SAVER|DeepImpute|kNN-s|mini-batches|FDR|p-value|unstructured|Tumour").all()
    assert claims.loc["Melanoma: number of regions", ["ours", "verdict"]].tolist() == [3, "reproduced"]
    assert claims.at["Share of samples where MIST has a lower RMSE than spKNN", "data"] == "the paper's 13 samples"
    assert claims.at["Two clusters: ARI lead of MNF over PCA and sPCA", "verdict"].endswith("on stand-ins")


def test_genes_that_were_raised_in_disease_are_found(results):
    raised = read_tsv(results / "paper/cortex_tests.tsv").query("marker").groupby("region")["feature"].agg(set)
    assert raised.to_dict() == {"1": {"Clu", "Hap1"}, "2": {"Clu", "Sez6"}}


def test_the_cortex_is_scored_against_its_own_layers(results):
    scores = read_tsv(results / "benchmarks/DLPFC_151507/regions.tsv").set_index(["method", "spots"])
    assert scores.at[("kmeans", "all"), "ari"] > 0.8


def test_images_go_through_every_method_and_other_bins(results):
    def channels(run):
        return set(read_tsv(results / f"work/{run}.maps.tsv")["channels"])

    assert channels("Bladder/standard/mnf_6") == {61}
    assert min(channels("Bladder/all_peaks/pca_6")) > 61
    assert channels("Tumour/standard/none_5") == {30}
    curves = read_tsv(results / "work/Bladder/standard/none_6.curves.tsv")
    assert curves.query("chosen")["n_regions"].tolist() == [3] * 4


@pytest.mark.parametrize("section", ["B06_E1", "N06_D2"])
def test_the_real_sections_labels_hold_the_cortex_of_figure_4(data, tmp_path, section):
    labels = f"results/downloads/labels/{section}.tsv"
    snakemake(tmp_path, labels, configfile="paper.yaml", data_mirror=data)
    spots = read_tsv(tmp_path / labels).set_index("spot")["label"]
    source = pd.read_csv(data / "mouse_alzheimer/spot_metadata.tsv", sep="\t").query("SampleID == @section")
    places = spots.index.str.split("x", expand=True).to_frame().astype(float)
    assert places.to_numpy().tolist() == source[["coord_X", "coord_Y"]].to_numpy().tolist()
    assert spots.isin(["CTXsp", "OLF", "ENTI", "TE", "ECT", "PERI"]).sum() > 40
    assert spots.isin(["AUD", "PTL", "RSP", "SSp"]).sum() > 40
