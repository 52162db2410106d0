import pandas as pd

from regionwise.io.geojson import write_outlines
from regionwise.io.tsv import read_tsv
from regionwise.names import FILTERED
from regionwise.project.job import job
from regionwise.spatial.outlines import region_outlines

with job(snakemake):
    table = read_tsv(snakemake.input[0])
    table = table[table["region"] != FILTERED]
    numbers = pd.to_numeric(table["region"], errors="coerce").fillna(-1).to_numpy(int)
    outlines = region_outlines(table[["x", "y"]].to_numpy(float), numbers)
    write_outlines({str(number): polygons for number, polygons in outlines.items()}, snakemake.output[0])
