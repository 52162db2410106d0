import anndata

from regionwise.evaluate.holdout import Holdout
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job

with job(snakemake):
    holdout = Holdout.of(anndata.read_h5ad(snakemake.input[0]), snakemake.params.seed)
    write_tsv(holdout.example(snakemake.params.gene, snakemake.params.seed, snakemake.threads), snakemake.output[0])
