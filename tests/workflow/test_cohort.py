import anndata
import numpy as np
import pytest
from helpers import as_adata, snakemake, write_sheet

from regionwise.io.tsv import read_tsv
from regionwise.simulate.slides import Programmes, gene_programmes, hexagonal_lattice, simulate_slide

PLANTED = [f"g{gene}" for gene in range(20)]


@pytest.fixture(scope="module")
def joint(tmp_path_factory):
    """Three people, who differ much, before and after a treatment that raises 20 genes in one region."""
    folder, rng, rows = tmp_path_factory.mktemp("cohort"), np.random.default_rng(0), []
    base = gene_programmes(300, 3, rng, fold_change=6, marker_share=0.1)
    for person in range(3):
        own = base.shares * rng.lognormal(0, 0.5, 300)
        for condition in ("before", "after"):
            shares = own * rng.lognormal(0, 0.05, 300)
            shares[0, :20] *= 2.2 if condition == "after" else 1
            programmes = Programmes(shares / shares.sum(axis=1, keepdims=True), base.marks)
            slide = simulate_slide(hexagonal_lattice(18, 18), programmes=programmes, seed=len(rows))
            as_adata(slide).write_h5ad(path := folder / f"{len(rows)}.h5ad")
            row = {"sample": f"{condition} {person}", "path": path, "condition": condition}
            rows.append(row | {"Pair": f"P{person}", "Age (years)": 30 + person})
    (folder / "sets.gmt").write_text("Treatment\t\t" + "\t".join(PLANTED) + "\nOther\t\tg50\tg51\tg52\n")
    sheet = write_sheet(folder / "s.tsv", *rows)
    snakemake(folder, "joint", samples=sheet, covariates=["Age (years)"], gene_sets=[folder / "sets.gmt"])
    return folder / "results/joint"


@pytest.mark.slow
def test_the_sheets_pairs_reveal_the_planted_genes(joint):
    tests = read_tsv(joint / "conditions.tsv")
    hits = tests.query("p_adjusted < 0.05")
    assert set(tests["test"]) == {"paired moderated t"}
    assert hits["feature"].isin(PLANTED).sum() >= max(15, 0.85 * len(hits))
    best = read_tsv(joint / "enrichment.tsv").sort_values("p_adjusted").iloc[0]
    assert list(best[["region", "direction", "term"]]) == [hits["region"].mode()[0], "up", "Treatment"]


@pytest.mark.slow
def test_the_spots_and_the_composition_agree(joint):
    spots, shares = anndata.read_h5ad(joint / "result.h5ad").obs, read_tsv(joint / "composition.tsv")
    counted = spots.groupby(["sample", "region"], observed=False).size()
    assert shares.set_index(["sample", "region"])["spots"].to_dict() == counted.to_dict()
    assert (spots["condition"].astype(str) == spots["sample"].str.split().str[0]).all()
    assert read_tsv(joint / "composition_tests.tsv")["p_adjusted"].min() > 0.05
