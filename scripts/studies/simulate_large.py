from pathlib import Path

from regionwise.runner.job import job
from regionwise.simulate.visium import write_large

with job(snakemake):
    write_large(Path(snakemake.output.folder), Path(snakemake.output.labels), int(snakemake.wildcards.spots))
