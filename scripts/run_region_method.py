from pathlib import Path

import anndata

from regionwise.api.regions import as_tissue
from regionwise.evaluate.region_benchmark import run_method
from regionwise.io.tsv import read_tsv, write_tsv
from regionwise.project.job import job

with job(snakemake):
    tissue = as_tissue(anndata.read_h5ad(snakemake.input.prepared))
    runs = read_tsv(Path(snakemake.input.problem, "runs.tsv"))
    write_tsv(run_method(snakemake.wildcards.method, tissue, runs, snakemake.params.settings), snakemake.output[0])
