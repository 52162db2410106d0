from pathlib import Path

from regionwise.runner.job import job
from regionwise.simulate.spectra import write_demo

with job(snakemake):
    write_demo(Path(snakemake.output.imzml), Path(snakemake.output.labels), seed=0)
