from regionwise.runner.job import job

with job(snakemake):
    import anndata

    from regionwise.api.preprocessing import preprocess_with_table
    from regionwise.core.parallel import using
    from regionwise.io.tsv import write_tsv

    with using(snakemake.threads):
        prepared, table = preprocess_with_table(anndata.read_h5ad(snakemake.input[0]), **snakemake.params.settings)
        prepared.write_h5ad(snakemake.output.prepared)
        write_tsv(table, snakemake.output.qc)
