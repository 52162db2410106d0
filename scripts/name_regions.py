from regionwise.annotate.naming import suggest_names
from regionwise.io.tsv import read_tsv, write_tsv
from regionwise.project.job import job

with job(snakemake):
    regions, markers, enrichment = (read_tsv(snakemake.input[name]) for name in ("regions", "markers", "enrichment"))
    write_tsv(suggest_names(regions, markers, enrichment, snakemake.params.prefix), snakemake.output[0])
