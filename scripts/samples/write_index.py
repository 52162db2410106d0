from pathlib import Path

from regionwise.report.pages import write_index
from regionwise.runner.job import job

with job(snakemake):
    write_index(Path(snakemake.output[0]), map(Path, snakemake.input.summaries), snakemake.params.problems)
