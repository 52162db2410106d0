import anndata

from regionwise.api.preprocessing import preprocess_with_table
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job, logger

with job(snakemake):
    prepared, table = preprocess_with_table(anndata.read_h5ad(snakemake.input[0]), **snakemake.params.settings)
    logger.info("%d locations x %d features pass: %s", *prepared.shape, prepared.uns["regionwise"]["qc"])
    prepared.write_h5ad(snakemake.output.prepared)
    write_tsv(table, snakemake.output.qc)
