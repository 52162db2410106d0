from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.studies.benchmarks.libraries import compare

with job(snakemake):
    write_tsv(compare(side=80), snakemake.output[0])
