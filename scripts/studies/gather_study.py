from regionwise.io.tsv import read_tsvs, write_tables
from regionwise.runner.job import job
from regionwise.studies.msi.study import scenario_medians

with job(snakemake):
    ari = read_tsvs(snakemake.input)
    write_tables({"ari": ari, "medians": scenario_medians(ari)}, snakemake.output)
