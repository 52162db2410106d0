from regionwise.annotate.enrichment import enrich
from regionwise.io.tsv import read_tsv, write_tsv
from regionwise.project.job import job

with job(snakemake):
    write_tsv(enrich(read_tsv(snakemake.input.markers), snakemake.input.gene_sets), snakemake.output[0])
