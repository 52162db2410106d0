from regionwise.api.reading import read
from regionwise.project.job import job, logger

with job(snakemake):
    adata = read(**snakemake.params.options)
    logger.info("%d locations x %d features", *adata.shape)
    adata.write_h5ad(snakemake.output[0])
