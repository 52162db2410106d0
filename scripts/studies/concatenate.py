"""Stack each named list of input tables into the output of the same name."""

from regionwise.io.tsv import read_tsvs, write_tables
from regionwise.runner.job import job

with job(snakemake):
    write_tables({name: read_tsvs(paths) for name, paths in snakemake.input.items()}, snakemake.output)
