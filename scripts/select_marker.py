from regionwise.api.results import shown_features
from regionwise.io.stored import read_annotated
from regionwise.io.tsv import read_tsv
from regionwise.project.job import job

with job(snakemake):
    adata = read_annotated(snakemake.input.prepared, snakemake.input.annotations)
    shown_features(adata, read_tsv(snakemake.input.markers), snakemake.params.chosen).write_h5ad(snakemake.output[0])
