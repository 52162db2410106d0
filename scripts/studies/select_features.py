from regionwise.analyses.shown import shown_features
from regionwise.io.tsv import read_tsv
from regionwise.runner.job import job
from regionwise.runner.loading import load

with job(snakemake):
    markers = read_tsv(snakemake.input.markers[0])
    shown_features(load(snakemake.input), markers, snakemake.params.chosen).write_h5ad(snakemake.output[0])
