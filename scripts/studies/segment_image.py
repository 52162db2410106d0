import anndata

from regionwise.io.tsv import write_tables
from regionwise.runner.job import job
from regionwise.stored.tissue import as_tissue
from regionwise.studies.msi.maps import segment

with job(snakemake):
    params, n_regions = snakemake.params, int(snakemake.wildcards.n_regions)
    tissue = as_tissue(anndata.read_h5ad(snakemake.input[0]), "gmm", seed=params.seed, **params.space)
    write_tables(segment(tissue, params.methods, n_regions, params.with_curves, params.settings), snakemake.output)
