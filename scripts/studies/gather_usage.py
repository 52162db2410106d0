from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.studies.benchmarks.usage import usage

with job(snakemake):
    write_tsv(usage(snakemake.params.samples), snakemake.output[0])
