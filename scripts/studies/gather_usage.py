from pathlib import Path

import pandas as pd

from regionwise.io.tsv import read_tsv, write_tsv
from regionwise.runner.job import job

with job(snakemake):
    rows = [
        (sample, path.stem, *read_tsv(path).loc[0, ["cpu_time", "max_rss", "s"]])
        for sample in snakemake.params.samples
        for path in sorted(Path("results/logs/samples", sample).glob("*.tsv"))
    ]
    write_tsv(pd.DataFrame(rows, columns=["sample", "job", "cpu_seconds", "peak_mb", "seconds"]), snakemake.output[0])
