from regionwise.runner.job import job

with job(snakemake):
    from regionwise.api.reading import read

    read(**snakemake.params.options).write_h5ad(snakemake.output[0])
