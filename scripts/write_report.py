from pathlib import Path

from regionwise.project.job import job
from regionwise.report.sample import write_report

with job(snakemake):
    page, summary = Path(snakemake.output.page), Path(snakemake.output.summary)
    write_report(dict(snakemake.input.items()), page, summary, **snakemake.params.facts)
