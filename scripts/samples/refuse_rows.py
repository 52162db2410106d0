import sys
from pathlib import Path

from regionwise.runner.job import log_failures

log = Path(snakemake.log[0])
log.write_text("")
log_failures(log, snakemake.params.problems)
sys.exit(1)
