from regionwise.evaluate.examples import field_examples, strip_examples
from regionwise.io.tsv import write_tables
from regionwise.project.job import job
from regionwise.simulate.strips import Design

with job(snakemake):
    design, seed = Design(**snakemake.params.design), snakemake.params.seed
    write_tables(field_examples(seed) | strip_examples(design, seed), snakemake.output)
