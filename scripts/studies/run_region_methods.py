from pathlib import Path

import anndata

from regionwise.io.tsv import read_tsv, write_tsv
from regionwise.runner.job import job
from regionwise.stored.tissue import as_tissue
from regionwise.studies.benchmarks.regions import run_methods

with job(snakemake):
    tissue = as_tissue(anndata.read_h5ad(snakemake.input.prepared))
    runs = read_tsv(Path(snakemake.input.problem, "runs.tsv"))
    write_tsv(run_methods(snakemake.params.methods, tissue, runs), snakemake.output[0])
