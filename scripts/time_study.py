from regionwise.evaluate.study_speed import compare
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job
from regionwise.simulate.scenarios import scenarios

with job(snakemake):
    write_tsv(compare(scenarios(2, ["VarMod_0_10"])), snakemake.output[0])
