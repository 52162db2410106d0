from regionwise.io.tsv import read_by_sample, write_tsv
from regionwise.runner.job import job
from regionwise.studies.mist.comparisons import by_sparsity, paired_tests

with job(snakemake):
    write_tsv(paired_tests(read_by_sample(snakemake.input.holdout), ["rmse", "pcc"]), snakemake.output.tests)
    write_tsv(by_sparsity(read_by_sample(snakemake.input.details)), snakemake.output.sparsity)
