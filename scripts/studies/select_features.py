from regionwise.api.results import shown_features
from regionwise.runner.job import job
from regionwise.runner.loading import load_sample

with job(snakemake):
    adata, tables = load_sample(snakemake.input)
    shown_features(adata, tables["markers"], snakemake.params.chosen).write_h5ad(snakemake.output[0])
