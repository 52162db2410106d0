from pathlib import Path

import anndata

from regionwise.runner.job import job
from regionwise.studies.benchmarks import TESTS
from regionwise.studies.benchmarks.problem import write_for_peer

with job(snakemake):
    raw, params = anndata.read_h5ad(snakemake.input[0]), snakemake.params
    for i, problem in enumerate(TESTS[snakemake.wildcards.test].load()(raw, params.seed, params.pairs)):
        write_for_peer(Path(snakemake.output[0], str(i)), problem.counts, problem.depth, problem.coordinates)
