from pathlib import Path

import pandas as pd

from regionwise.evaluate import mist_claims as mist
from regionwise.evaluate.reproduction import as_markdown, reproduction_table
from regionwise.io.tsv import read_by_sample, read_tsv, write_tsv
from regionwise.project.job import job

with job(snakemake):
    files, originals, names = dict(snakemake.input.items()), snakemake.params.originals, snakemake.params.samples
    findings = []
    if "markers" in files:
        tables = read_tsv(files["markers"]), read_tsv(files["enrichment"])
        findings += mist.melanoma(names["mist_fig2"], *tables, originals)
        findings += mist.silhouettes(read_by_sample(files["scores"]), originals)
    if "holdout" in files:
        tables = read_by_sample(files["holdout"]), read_by_sample(files["details"]), read_tsv(files["sparsity"])
        findings += mist.holdout(*tables, originals)
        findings += mist.example_gene(names["mist_fig3"], read_tsv(files["example"]), originals)
    if "tests" in files:
        findings += mist.disease(names["mist_fig4"], read_tsv(files["tests"]), originals)
    if "correlations" in files:
        findings += mist.coexpression(names["mist_fig5"], read_tsv(files["correlations"]), originals)

    table = reproduction_table(pd.read_csv(files["claims"], sep="\t", dtype={"published": str}), findings)
    write_tsv(table, snakemake.output.table)
    page = as_markdown(table, Path(files["introduction"]).read_text(encoding="utf-8"))
    Path(snakemake.output.page).write_text(page, encoding="utf-8")
