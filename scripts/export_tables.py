from regionwise.io.exports import write_loupe, write_workbook
from regionwise.io.tsv import read_tsv
from regionwise.project.job import job

with job(snakemake):
    tables = {name: read_tsv(path) for name, path in snakemake.input.items()}
    write_workbook(tables, snakemake.output.workbook)
    write_loupe(tables["regions"], snakemake.output.loupe)
