from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    from regionwise.studies.benchmarks.spatial_features import planted_slide, write_problem

    adata = planted_slide(depth_varies=snakemake.wildcards.depth == "trend", seed=snakemake.params.seed)
    adata.write_h5ad(snakemake.output.slide)
    write_problem(Path(snakemake.output.problem), adata)
