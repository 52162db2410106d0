from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.studies.msi.scenarios import Scenario
from regionwise.studies.msi.strips import Design
from regionwise.studies.msi.study import run_batch

with job(snakemake):
    params, replicate = snakemake.params, int(snakemake.wildcards.replicate)
    scenarios = [Scenario(*fields) for fields in params.scenarios]
    table = run_batch(scenarios, replicate, params.pipelines, Design(**params.design), params.seed, params.settings)
    write_tsv(table, snakemake.output[0])
