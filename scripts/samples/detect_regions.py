from regionwise.runner.job import job

with job(snakemake):
    import anndata

    from regionwise.api.region_table import alternatives_table, region_table
    from regionwise.api.regions import detect_regions
    from regionwise.io.stored import write_additions
    from regionwise.io.tsv import read_tsv, write_tsv

    adata, qc = anndata.read_h5ad(snakemake.input.prepared), read_tsv(snakemake.input.qc)
    detect_regions(adata, **snakemake.params.settings)
    write_additions(adata, snakemake.output.additions, ["regions"], ("region_alternatives",))
    write_tsv(region_table(adata.obs, qc), snakemake.output.regions)
    write_tsv(alternatives_table(adata, qc), snakemake.output.alternatives)
    write_tsv(adata.uns["regionwise"]["regions"]["search"], snakemake.output.search)
