from pathlib import Path

from regionwise.project.job import job
from regionwise.report.pages import write_index

with job(snakemake):
    write_index(Path(snakemake.output[0]), map(Path, snakemake.input), snakemake.params.problems)
