from pathlib import Path

from regionwise.runner.job import job, logger
from regionwise.studies.download import fetch

with job(snakemake):
    url, checksum, mirror = snakemake.params.url, snakemake.params.checksum, snakemake.config["data_mirror"]
    fetch(snakemake.wildcards.file, url, checksum, Path(snakemake.output[0]), mirror and Path(mirror))
    if not checksum:
        logger.warning("No checksum is known for %s, so it is unverified.", url)
