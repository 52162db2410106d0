from regionwise.runner.job import job

with job(snakemake):
    from regionwise.core.keys import Key
    from regionwise.runner.loading import load
    from regionwise.stored import model
    from regionwise.stored.sidecar import write_sidecar

    adata = load(snakemake.input)
    model.fit(adata, seed=snakemake.params.seed, threads=snakemake.threads, **snakemake.params.settings)
    write_sidecar(adata, snakemake.output[0], ["impute"], (Key.imputed, Key.model))
