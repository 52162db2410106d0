from regionwise.runner.job import job

with job(snakemake):
    import anndata

    from regionwise.stored.concatenation import concatenate

    samples = dict(zip(snakemake.params.samples, map(anndata.read_h5ad, snakemake.input), strict=True))
    concatenate(samples).write_h5ad(snakemake.output[0])
