import anndata

from regionwise.api.regions import alternatives_table, detect_regions, region_table
from regionwise.io.stored import write_annotations
from regionwise.io.tsv import read_tsv, write_tsv
from regionwise.project.job import job, logger

with job(snakemake):
    adata = anndata.read_h5ad(snakemake.input.prepared)
    detect_regions(adata, **snakemake.params.settings)
    logger.info("Region sizes: %s", adata.obs["region"].value_counts(sort=False).to_dict())
    write_annotations(adata, snakemake.output.annotations)
    qc = read_tsv(snakemake.input.qc)
    write_tsv(region_table(adata.obs, qc), snakemake.output.regions)
    write_tsv(alternatives_table(adata, qc), snakemake.output.alternatives)
    write_tsv(adata.uns["regionwise"]["regions"]["search"], snakemake.output.search)
