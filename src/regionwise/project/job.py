"""Logging for a rule's script, and one line for each failure at the end of a run."""

import contextlib
import logging
import re
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from regionwise.errors import InputError

_FAILURE = "FAILED: "

logger = logging.getLogger("regionwise")


@contextlib.contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send messages, warnings and any traceback to the rule's log. Its last line then gives the cause."""
    log = Path(snakemake.log[0])
    handler = logging.FileHandler(log, mode="w", encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.captureWarnings(True)
    logger.setLevel(logging.INFO)
    logger.info("%s started", snakemake.rule)
    start = time.process_time()
    try:
        yield
    except Exception as error:
        logger.exception("%s failed", snakemake.rule)
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error} (see {log})"
        sample = snakemake.wildcards.get("sample")
        handler.close()
        log_failures(log, [f"sample {sample!r}: {cause}" if sample else cause])
        sys.exit(1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    logger.info(
        "%s finished in %.1f s of CPU, with a peak of %.0f MB", snakemake.rule, time.process_time() - start, peak
    )


def usage(log: Path) -> tuple[float, float]:
    """The CPU seconds and megabytes that a finished job logged."""
    seconds, megabytes = re.findall(r"finished in (\S+) s of CPU, with a peak of (\S+) MB", log.read_text("utf-8"))[-1]
    return float(seconds), float(megabytes)


def log_failures(log: Path, causes: list[str]) -> None:
    with log.open("a", encoding="utf-8") as handle:
        handle.writelines(f"{_FAILURE}{' '.join(cause.splitlines())}\n" for cause in causes)


def report_failures(results: Path, since: float) -> list[str]:
    """Print each cause that a job logged in this run, once, and remove the folders that failed jobs left empty."""
    logs = sorted(log for log in results.glob("logs/**/*.log") if log.stat().st_mtime >= since)
    lines = [line for log in logs for line in log.read_text("utf-8", "replace").splitlines()]
    causes = list(dict.fromkeys(line.removeprefix(_FAILURE) for line in lines if line.startswith(_FAILURE)))
    for cause in causes:
        print(f"regionwise: {cause}", file=sys.stderr)
    for folder in sorted(results.glob("*/*/**/"), reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()
    return causes
