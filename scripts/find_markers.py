import json
from pathlib import Path

from regionwise.api.markers import find_markers
from regionwise.io.stored import read_annotated
from regionwise.io.tsv import write_tsv
from regionwise.project.job import job, logger

with job(snakemake):
    adata = read_annotated(snakemake.input.prepared, snakemake.input.annotations)
    markers = find_markers(adata, **snakemake.params.settings)
    logger.info("Markers per region: %s", markers.groupby("region")["marker"].sum().to_dict())
    write_tsv(markers, snakemake.output[0])
    Path(snakemake.output.record).write_text(json.dumps(adata.uns["regionwise"]["markers"]))
