import anndata

from regionwise.io.tsv import write_tables
from regionwise.runner.job import job
from regionwise.studies.benchmarks import TESTS
from regionwise.studies.benchmarks.problem import score_all

with job(snakemake):
    method, params = snakemake.wildcards.method, snakemake.params
    problems = TESTS[snakemake.wildcards.test].load()(anndata.read_h5ad(snakemake.input[0]), params.seed, params.pairs)
    solutions = (p.solve(method, seed=params.seed, threads=snakemake.threads, **params.settings) for p in problems)
    write_tables(score_all(method, problems, solutions), snakemake.output)
