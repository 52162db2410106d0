import anndata

from regionwise.evaluate.coexpression import coexpression
from regionwise.io.tsv import read_tsv, write_tables
from regionwise.project.job import job

with job(snakemake):
    adata, atlas = anndata.read_h5ad(snakemake.input.result), read_tsv(snakemake.input.atlas)
    write_tables(coexpression(adata, atlas, snakemake.params.pairs), snakemake.output)
