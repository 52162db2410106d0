from pathlib import Path

import pandas as pd

from regionwise.io.tsv import write_tsv
from regionwise.project.job import job, usage

with job(snakemake):
    rows = [
        (sample, log.stem, *usage(log))
        for sample in snakemake.params.samples
        for log in sorted(Path("results/logs/samples", sample).glob("*.log"))
    ]
    write_tsv(pd.DataFrame(rows, columns=["sample", "job", "cpu_seconds", "peak_mb"]), snakemake.output[0])
