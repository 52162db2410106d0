from regionwise.runner.job import job

with job(snakemake):
    import json
    from pathlib import Path

    import anndata

    from regionwise.analyses.cohort import analyse
    from regionwise.api.joint import detect_joint_regions
    from regionwise.io.tsv import read_tsv
    from regionwise.parallel import using
    from regionwise.report.cohort import write_cohort

    plan, inputs = snakemake.params.plan, snakemake.input
    samples = dict(zip(plan["samples"], map(anndata.read_h5ad, inputs.prepared), strict=True))
    pooled = detect_joint_regions(samples, **plan["regions"], threads=snakemake.threads)
    qc = dict(zip(samples, map(read_tsv, inputs.qc), strict=True))
    files = {kind: list(map(Path, inputs.get(kind, []))) for kind in ("gene_sets", "cell_types")}
    with using(snakemake.threads):
        write_cohort(analyse(pooled, qc, plan, files), snakemake.params.data, Path(snakemake.output[0]).parent)
    Path(snakemake.output.plan).write_text(json.dumps(plan))
