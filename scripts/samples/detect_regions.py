from regionwise.runner.job import job

with job(snakemake):
    from pathlib import Path

    import anndata

    from regionwise.api.own_regions import assign_regions, renames_regions
    from regionwise.api.region_table import alternatives_table, region_table
    from regionwise.api.regions import detect_regions
    from regionwise.io.stored import write_additions
    from regionwise.io.tsv import read_tsv, write_tsv
    from regionwise.parallel import using
    from regionwise.runner.fingerprint import digest

    with using(snakemake.threads):
        adata, qc = (
            anndata.read_h5ad(snakemake.input.prepared),
            read_tsv(snakemake.input.qc, ("spot", "x", "y", "reason")),
        )
        own, output = snakemake.params.own, snakemake.output
        if not own or renames_regions(own):
            detect_regions(adata, threads=snakemake.threads, **snakemake.params.settings)
        if own:
            assign_regions(adata, own)
        facts = adata.uns["regionwise"]["regions"]
        write_tsv(region_table(adata.obs, qc), output.regions)
        write_tsv(alternatives_table(adata, qc), output.alternatives)
        write_tsv(facts["search"], output.search)
        facts["digest"] = digest(Path(output.regions))
        write_additions(adata, output.additions, ["regions"], ("region_alternatives", "region_levels"))
