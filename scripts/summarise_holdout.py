from regionwise.evaluate.comparisons import by_sparsity, paired_tests
from regionwise.io.tsv import read_by_sample, write_tsv
from regionwise.project.job import job

with job(snakemake):
    write_tsv(paired_tests(read_by_sample(snakemake.input.holdout), ["rmse", "pcc"]), snakemake.output.tests)
    write_tsv(by_sparsity(read_by_sample(snakemake.input.details)), snakemake.output.sparsity)
