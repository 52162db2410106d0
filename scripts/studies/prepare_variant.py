from regionwise.api.preprocessing import preprocess
from regionwise.api.reading import read
from regionwise.runner.job import job

with job(snakemake):
    preprocess(read(**snakemake.params.options), **snakemake.params.settings).write_h5ad(snakemake.output[0])
