from regionwise.evaluate.study import scenario_medians
from regionwise.io.tsv import read_tsvs, write_tables
from regionwise.project.job import job

with job(snakemake):
    ari = read_tsvs(snakemake.input)
    write_tables({"ari": ari, "medians": scenario_medians(ari)}, snakemake.output)
