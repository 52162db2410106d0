import anndata

from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.studies.benchmarks.holdout import Holdout

with job(snakemake):
    holdout = Holdout.of(anndata.read_h5ad(snakemake.input[0]), snakemake.params.seed)
    write_tsv(holdout.example(snakemake.params.gene, snakemake.params.seed, snakemake.threads), snakemake.output[0])
