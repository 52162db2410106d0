from functools import partial

import anndata

from regionwise.io.tsv import write_tables
from regionwise.reduce import scanpy_steps  # noqa: F401 (so that its import is not timed)
from regionwise.runner.job import job
from regionwise.studies.benchmarks import TESTS
from regionwise.studies.benchmarks.problem import Problem, score_all

with job(snakemake):
    params = snakemake.params
    problems = TESTS[snakemake.wildcards.test].load()(anndata.read_h5ad(snakemake.input[0]), params.seed, params.pairs)
    solutions = {
        name: map(
            partial(Problem.solve, method=name, seed=params.seed, threads=snakemake.threads, **settings), problems
        )
        for name, settings in params.methods.items()
    }
    write_tables(score_all(problems, solutions), snakemake.output)
