import shutil

from regionwise.runner.job import job

with job(snakemake):
    shutil.unpack_archive(snakemake.input.spatial, snakemake.output[0], filter="data")
    shutil.copy(snakemake.input.matrix, snakemake.output[0])
