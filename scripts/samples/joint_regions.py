from regionwise.runner.job import job

with job(snakemake):
    import json
    from pathlib import Path

    import anndata
    import matplotlib as mpl
    import pandas as pd

    from regionwise.api.joint import compare_conditions, detect_joint_regions, region_sums
    from regionwise.api.markers import find_markers
    from regionwise.api.region_table import region_table
    from regionwise.io.tsv import read_tsv, write_tables
    from regionwise.plot import joint, style

    plan, output = snakemake.params.plan, snakemake.output
    conditions = dict(plan["samples"])
    samples = dict(zip(conditions, map(anndata.read_h5ad, snakemake.input.prepared), strict=True))
    pooled = detect_joint_regions(samples, **plan["regions"])
    by_sample = {
        name: region_table(pooled.obs[pooled.obs["sample"] == name].set_index("spot"), read_tsv(qc))
        for name, qc in zip(samples, snakemake.input.qc, strict=True)
    }
    tables = {
        "regions": pd.concat(by_sample, names=["sample"]).reset_index("sample"),
        "search": pooled.uns["regionwise"]["regions"]["search"],
        "markers": find_markers(pooled, **plan["markers"]),
        "conditions": compare_conditions(pooled, {name: group for name, group in conditions.items() if group}),
    }
    write_tables(tables, output)
    region_sums(pooled).write_h5ad(output.sums)
    with mpl.rc_context(style.STYLE):
        style.save(joint.draw(tables["regions"]), snakemake.params.data, output.png, output.pdf)
    Path(output.plan).write_text(json.dumps(plan))
