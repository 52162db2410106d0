from pathlib import Path

from regionwise.runner.job import job
from regionwise.simulate.visium import write_demo

with job(snakemake):
    output = snakemake.output
    write_demo(Path(output.folder), Path(output.labels), Path(output.gene_sets), seed=2)
