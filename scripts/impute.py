from regionwise.api.imputation import impute
from regionwise.api.results import record_provenance
from regionwise.io.exports import prepare_for_plotting
from regionwise.io.stored import read_annotated
from regionwise.project.job import job

with job(snakemake):
    settings = snakemake.params.settings
    adata = read_annotated(snakemake.input.prepared, snakemake.input.annotations)
    if settings["impute"]["method"] != "none":
        impute(adata, seed=settings["seed"], threads=snakemake.threads, **settings["impute"])
    record_provenance(adata, settings)
    prepare_for_plotting(adata)
    adata.write_h5ad(snakemake.output[0])
