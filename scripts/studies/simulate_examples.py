from regionwise.io.tsv import write_tables
from regionwise.runner.job import job
from regionwise.studies.msi.examples import field_examples, strip_examples
from regionwise.studies.msi.strips import Design

with job(snakemake):
    design, seed = Design(**snakemake.params.design), snakemake.params.seed
    write_tables(field_examples(seed) | strip_examples(design, seed), snakemake.output)
