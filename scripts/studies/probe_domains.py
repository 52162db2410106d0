import anndata
from threadpoolctl import threadpool_limits

from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job
from regionwise.stored.tissue import as_tissue
from regionwise.studies.benchmarks.regions import true_labels
from regionwise.studies.benchmarks.stability import on_a_sample
from regionwise.studies.benchmarks.tuning import sweep

with job(snakemake), threadpool_limits(1):
    adata, params = anndata.read_h5ad(snakemake.input[0]), snakemake.params
    tissue, truth = as_tissue(adata), true_labels(adata, params.ignored)
    write_tsv(on_a_sample(tissue, truth, params.seeds), snakemake.output.stability)
    write_tsv(sweep(tissue, truth, params.seeds[0]), snakemake.output.tuning)
