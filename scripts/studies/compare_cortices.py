import anndata

from regionwise.io.tsv import write_tables
from regionwise.runner.job import job
from regionwise.studies.mist.disease import analyse

with job(snakemake):
    control, disease = anndata.read_h5ad(snakemake.input.control), anndata.read_h5ad(snakemake.input.disease)
    params = snakemake.params
    write_tables(analyse(control, disease, params.cortex, params.genes, params.seed), snakemake.output)
