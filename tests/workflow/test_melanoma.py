import anndata
import numpy as np
import pytest
from helpers import snakemake, write_sheet

from regionwise.io.tsv import read_tsv

pytestmark = pytest.mark.slow

LIBRARIES = ("enrichr.GO_Biological_Process_2021", "Cancer_Cell_Line_Encyclopedia")


@pytest.fixture(scope="module")
def results(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("melanoma")
    sheet = write_sheet(folder / "sheet.tsv", {"sample": "melanoma", "path": data / "melanoma/raw.csv"})
    gene_sets = [data / f"gene_sets/{name}.gmt" for name in LIBRARIES]
    snakemake(folder, configfile="mist.yaml", samples=sheet, gene_sets=gene_sets)
    assert not (folder / "results/simulated").exists()
    return folder / "results/samples/melanoma"


def test_three_regions_among_269_spots(results):
    sizes = read_tsv(results / "regions.tsv")["region"].value_counts().to_dict()
    assert sizes == {"1": 83, "2": 37, "3": 21, "isolated": 128, "filtered": 24}
    assert read_tsv(results / "region_search.tsv").query("chosen")["threshold"].item() == 0.5


def test_the_papers_markers_and_terms(results):
    markers = read_tsv(results / "markers.tsv").query("marker").groupby("region")["feature"].agg(set)
    assert {"SFRP1", "ATP1A1", "GNAS", "NDRG1", "SPP1"} <= markers["1"]
    assert {"CD74", "MS4A1"} <= markers["3"]
    best = (
        read_tsv(results / "enrichment.tsv").query("p_adjusted < 0.05").groupby(["library", "region"])["term"].first()
    )
    assert best[LIBRARIES[1], "1"].endswith("SKIN")
    assert best[LIBRARIES[1], "3"].endswith("LYMPHOID_TISSUE")
    assert "GO:" in best[LIBRARIES[0], "3"]


def test_imputation_fills_zeros_and_keeps_observed_values(results):
    adata = anndata.read_h5ad(results / "result.h5ad")
    cpm, imputed = adata.layers["cpm"].toarray(), adata.layers["imputed"]
    assert adata.shape == (269, 10975)
    np.testing.assert_array_equal(imputed[cpm > 0], cpm[cpm > 0])
    assert (imputed[cpm == 0] > 0).mean() > 0.9
    assert adata.var.loc["PSME2", "gene_id"] == "ENSG00000100911"
