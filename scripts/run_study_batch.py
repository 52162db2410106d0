from regionwise.evaluate.study import run_batch
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job
from regionwise.simulate.scenarios import Scenario
from regionwise.simulate.strips import Design

with job(snakemake):
    params, replicate = snakemake.params, int(snakemake.wildcards.replicate)
    scenarios = [Scenario(*fields) for fields in params.scenarios]
    table = run_batch(scenarios, replicate, params.pipelines, Design(**params.design), params.seed, params.settings)
    write_tsv(table, snakemake.output[0])
