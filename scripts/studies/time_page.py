from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    from regionwise.io.tsv import write_tsv
    from regionwise.studies.benchmarks.page_speed import time_page

    write_tsv(time_page(Path(snakemake.input[0])), snakemake.output[0])
