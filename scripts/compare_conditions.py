import anndata

from regionwise.api.joint import compare_region_sums
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job

with job(snakemake):
    sums = anndata.read_h5ad(snakemake.input[0])
    write_tsv(compare_region_sums(sums, dict(snakemake.params.conditions)), snakemake.output[0])
