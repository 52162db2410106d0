import anndata

from regionwise.evaluate import TESTS
from regionwise.evaluate.problem import score_all
from regionwise.io.tsv import write_tables
from regionwise.project.job import job

with job(snakemake):
    method, params = snakemake.wildcards.method, snakemake.params
    problems = TESTS[snakemake.wildcards.test].load()(anndata.read_h5ad(snakemake.input[0]), params.seed, params.pairs)
    solutions = (p.solve(method, seed=params.seed, threads=snakemake.threads, **params.settings) for p in problems)
    write_tables(score_all(method, problems, solutions), snakemake.output)
