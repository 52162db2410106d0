import anndata

from regionwise.api.regions import as_tissue
from regionwise.evaluate.msi_maps import segment
from regionwise.io.tsv import write_tables
from regionwise.project.job import job

with job(snakemake):
    params, n_regions = snakemake.params, int(snakemake.wildcards.n_regions)
    tissue = as_tissue(anndata.read_h5ad(snakemake.input[0]), "gmm", seed=params.seed, **params.space)
    write_tables(segment(tissue, params.methods, n_regions, params.with_curves, params.settings), snakemake.output)
