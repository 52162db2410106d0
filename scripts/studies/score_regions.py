from pathlib import Path

import anndata
import numpy as np

from regionwise.io.attach import read_labels
from regionwise.io.tsv import read_tsv, write_tables
from regionwise.runner.job import job
from regionwise.studies.benchmarks.regions import over_seeds, score_runs, supplied_runs

with job(snakemake):
    adata = anndata.read_h5ad(snakemake.input.prepared)
    built_in, *peers = snakemake.input.runs
    runs = dict(list(read_tsv(built_in).groupby("method", sort=False)))
    runs |= {Path(path).name.partition(".")[0]: read_tsv(path) for path in peers}
    for tool, path in zip(snakemake.params.tools, snakemake.input.supplied, strict=True):
        runs[tool] = supplied_runs(read_labels(adata, Path(path))[0])
    scores = score_runs(runs, adata.obsm["spatial"], **np.load(snakemake.input.reference))
    write_tables({"summary": over_seeds(scores), "by_seed": scores}, snakemake.output)
