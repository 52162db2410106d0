import anndata

from regionwise.evaluate.disease import analyse
from regionwise.io.tsv import write_tables
from regionwise.project.job import job

with job(snakemake):
    control, disease = anndata.read_h5ad(snakemake.input.control), anndata.read_h5ad(snakemake.input.disease)
    params = snakemake.params
    write_tables(analyse(control, disease, params.cortex, params.genes, params.seed), snakemake.output)
