import anndata

from regionwise.api.preprocessing import preprocess
from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.stored.tissue import as_tissue
from regionwise.studies.mist.solver_speed import compare

with job(snakemake):
    every_spot = preprocess(anndata.read_h5ad(snakemake.input.raw), min_counts=1, max_mito_fraction=1)
    cpm = every_spot.layers["cpm"][: snakemake.params.spots].toarray()
    write_tsv(compare(cpm, as_tissue(anndata.read_h5ad(snakemake.input.prepared))), snakemake.output[0])
