from regionwise.runner.job import job

with job(snakemake):
    from regionwise.api.imputation import fit
    from regionwise.io.stored import write_additions
    from regionwise.runner.loading import load_sample

    adata, _ = load_sample(snakemake.input)
    fit(adata, seed=snakemake.params.seed, threads=snakemake.threads, **snakemake.params.settings)
    write_additions(adata, snakemake.output[0], ["impute"], ("imputed", "denoised_"))
