import pandas as pd

from regionwise.io.tsv import write_tsv
from regionwise.runner.job import job

with job(snakemake):
    section = snakemake.wildcards.section
    if section.isdigit():  # Maynard 2021
        table = pd.read_csv(snakemake.input[0], sep="\t", dtype=str, names=["spot", "section", "label"])
    else:  # Chen 2020
        table = pd.read_csv(snakemake.input[0], sep="\t", dtype=str)
        table = table.assign(
            spot=table["coord_X"] + "x" + table["coord_Y"], section=table["SampleID"], label=table["AT"]
        )
    write_tsv(table.loc[table["section"] == section, ["spot", "label"]], snakemake.output[0])
