import anndata

from regionwise.io.tsv import read_tsv, write_tables
from regionwise.runner.job import job
from regionwise.studies.mist.coexpression import coexpression

with job(snakemake):
    adata, atlas = anndata.read_h5ad(snakemake.input.result), read_tsv(snakemake.input.atlas)
    write_tables(coexpression(adata, atlas, snakemake.params.pairs), snakemake.output)
