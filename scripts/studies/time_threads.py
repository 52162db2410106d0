import anndata

from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.studies.benchmarks.threads import compare

with job(snakemake):
    write_tsv(compare(anndata.read_h5ad(snakemake.input[0]), snakemake.params.seed), snakemake.output[0])
