import json
from pathlib import Path

import anndata
import pandas as pd

from regionwise.api.joint import compare_conditions, detect_joint_regions, region_sums
from regionwise.api.markers import find_markers
from regionwise.api.regions import region_table
from regionwise.io.tsv import read_tsv, write_tables
from regionwise.project.job import job

with job(snakemake):
    plan = snakemake.params.plan
    names = dict(plan["samples"])
    samples = dict(zip(names, map(anndata.read_h5ad, snakemake.input.prepared), strict=True))
    pooled = detect_joint_regions(samples, **plan["regions"])
    tables = {
        name: region_table(pooled.obs[pooled.obs["sample"] == name].set_index("spot"), read_tsv(qc))
        for name, qc in zip(names, snakemake.input.qc, strict=True)
    }
    results = {
        "regions": pd.concat(tables, names=["sample"]).reset_index("sample"),
        "search": pooled.uns["regionwise"]["regions"]["search"],
        "markers": find_markers(pooled, **plan["markers"]),
        "conditions": compare_conditions(pooled, {name: group for name, group in names.items() if group}),
    }
    write_tables(results, snakemake.output)
    region_sums(pooled).write_h5ad(snakemake.output.sums)
    Path(snakemake.output.plan).write_text(json.dumps(plan))
