from pathlib import Path

from regionwise.runner.job import job
from regionwise.simulate.large import WRITERS

with job(snakemake):
    output, wildcards = snakemake.output, snakemake.wildcards
    WRITERS[wildcards.kind](Path(output.folder), Path(output.labels), int(wildcards.spots))
