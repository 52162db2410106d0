import anndata

from regionwise.api.results import shown_features
from regionwise.io.tsv import read_tsv
from regionwise.project.job import job

with job(snakemake):
    adata, markers = anndata.read_h5ad(snakemake.input.result), read_tsv(snakemake.input.markers)
    shown_features(adata, markers, snakemake.params.chosen).write_h5ad(snakemake.output[0])
