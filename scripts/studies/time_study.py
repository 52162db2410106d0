from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.studies.msi.scenarios import scenarios
from regionwise.studies.msi.study_speed import compare

with job(snakemake):
    write_tsv(compare(scenarios(2, ["VarMod_0_10"])), snakemake.output[0])
