import pandas as pd
import pytest
from helpers import snakemake, write_sheet

from regionwise.io.imzml_writer import write_imzml
from regionwise.io.tsv import read_tsv
from regionwise.simulate.spectra import simulate_image

pytestmark = pytest.mark.slow

STUDY = {"scenarios": ["VarMod_0_10"], "replicates": 1, "tsne_replicates": 0, "design": {"side": 32}}


def test_the_study_ignores_batch_size_and_reuses_replicates(tmp_path):
    snakemake(tmp_path / "a", "msi_fig1", "msi_fig4", "msi_fig5", simulation=STUDY)
    snakemake(tmp_path / "b", "simulation", simulation=STUDY | {"batch_size": 7})
    first, second = (read_tsv(tmp_path / name / "results/simulation/ari.tsv") for name in "ab")
    pd.testing.assert_frame_equal(first, second)
    means = first.query("distribution == 'normal'").groupby(["reduction", "method"])["ari"].mean()
    assert means["none", "kmeans_correlation"] > 0.8 > 0.3 > means["none", "kmeans"]
    more = snakemake(tmp_path / "a", "simulation", "-n", simulation=STUDY | {"replicates": 3})
    assert more.jobs["run_study_batch"] == 2 * 2  # the new replicates, for the paper's methods and for ours


def test_an_image_goes_through_every_method_and_other_bins(tmp_path):
    pixels, _, spectra = simulate_image(16, 20)
    write_imzml(tmp_path / "a.imzML", pixels, spectra)
    sheet = write_sheet(tmp_path / "sheet.tsv", {"sample": "simulated", "path": "a.imzML"})
    papers = {"msi_image": {"n_regions": 3}}
    snakemake(tmp_path, "msi_fig3", "msi_fig6", "msi_figs8", samples=sheet, papers=papers, simulation=STUDY)
    work = tmp_path / "results/work/simulated"
    assert read_tsv(work / "standard/none_3.curves.tsv").query("chosen")["n_regions"].tolist() == [3] * 4
    assert set(read_tsv(work / "standard/mnf_3.maps.tsv")["channels"]) == {60}
    assert read_tsv(work / "all_peaks/pca_3.maps.tsv")["channels"][0] > 60
