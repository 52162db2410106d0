import numpy as np
import pandas as pd
import pytest
from helpers import snakemake, write_sheet

from regionwise.io.tsv import read_tsv
from regionwise.simulate.slides import draw_counts, gene_programmes

pytestmark = pytest.mark.slow

HALVES = (["CTXsp", "OLF", "ENTI", "TE", "ECT", "PERI"], ["AUD", "PTL", "RSP", "SSp"])
PLANTED = {"Clu": (0, 1), "Hap1": (0,), "Sez6": (1,)}


def test_planted_genes_are_found_over_the_real_anatomy(data, tmp_path):
    rng = np.random.default_rng(0)
    spots = pd.read_csv(data / "mouse_alzheimer/spot_metadata.tsv", sep="\t", dtype=str)
    programmes = gene_programmes(150, 3, rng, fold_change=5, marker_share=0.15)
    rows = []
    for name, section in {"simulated_WT": "B06_E1", "simulated_AD": "N06_D2"}.items():
        table = spots[spots["SampleID"] == section]
        kind = np.select([table["AT"].isin(half) for half in HALVES], [0, 1], 2)
        shares = np.hstack([programmes.shares, np.full((3, 3), 0.004)])
        for column, clusters in enumerate(PLANTED.values(), start=150):
            shares[clusters, column] *= 3 if name.endswith("AD") else 1
        counts = draw_counts(np.eye(3)[kind], shares / shares.sum(axis=1, keepdims=True), np.full(len(kind), 3e3), rng)
        genes = [*(f"g{i}" for i in range(150)), *PLANTED]
        pd.DataFrame(counts.toarray(), table["coord_X"] + "x" + table["coord_Y"], genes).to_csv(
            tmp_path / f"{name}.csv"
        )
        rows.append({"sample": name, "path": f"{name}.csv", "labels": f"download:labels/{section}.tsv"})

    papers = {"targets": ["mist_fig4"], "mist_fig4": {"control": "simulated_WT", "disease": "simulated_AD"}}
    sheet = write_sheet(tmp_path / "sheet.tsv", *rows)
    snakemake(
        tmp_path, "mist_fig4", "reproduction", configfile="mist.yaml", samples=sheet, papers=papers, data_mirror=data
    )

    raised = read_tsv(tmp_path / "results/paper/cortex_tests.tsv").query("marker").groupby("region")["feature"].agg(set)
    assert raised.to_dict() == {"1": {"Clu", "Hap1"}, "2": {"Clu", "Sez6"}}
    assert set(read_tsv(tmp_path / "results/reproduction.tsv")["verdict"]) == {"not run"}
