"""Logging for a rule's script, and one line for each failure at the end of a run."""

import atexit
import contextlib
import gc
import logging
import resource
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from regionwise.core.errors import InputError, failed_write
from regionwise.core.names import PROGRESS_LOG
from regionwise.runner import edits

_PATIENCE = 15  # seconds, after which a job shows its progress
_FAILURE = "FAILED: "
_PER_MB = 1e6 / (1 if sys.platform == "darwin" else 1024)  # of ru_maxrss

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
    _show_progress(snakemake.wildcards.get("sample") or snakemake.rule)
    # Collecting garbage among freshly imported modules, and again on the way out, takes a third of a small job's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # After a failed write, HDF5 reports it again for each object that it closes.
    sys.excepthook = lambda *ignored: logger.warning("%s", ignored)
    sys.unraisablehook = logger.warning
    logging.raiseExceptions = False
    try:
        edits.begin_writing(snakemake.output)
        yield
        edits.finish_writing(snakemake.output)
    except Exception as error:
        logger.exception("%s failed", snakemake.rule)
        with contextlib.suppress(OSError):
            handler.close()
        cause, sample = _cause(error, log), snakemake.wildcards.get("sample")
        log_failures(log, [f"sample {sample!r}: {cause}" if sample else cause])
        sys.exit(1)
    used = resource.getrusage(resource.RUSAGE_SELF)  # it is exact, where Snakemake's own record samples now and then
    logger.info("%s finished: %.1f CPU seconds, peak %.0f MB", snakemake.rule, sum(used[:2]), used.ru_maxrss / _PER_MB)


def _cause(error: Exception, log: Path) -> str:
    if cause := failed_write("".join(traceback.format_exception(error))):
        return cause
    if isinstance(error, MemoryError):
        return f"the memory ran out; use larger bins or a larger machine (see {log})"
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error} (see {log})"


def _show_progress(name: str) -> None:
    started, terminal = time.time(), logging.StreamHandler()
    terminal.setFormatter(logging.Formatter("  ... %(job)s: %(message)s", defaults={"job": name}))
    terminal.addFilter(lambda record: record.created > started + _PATIENCE)
    logging.getLogger(PROGRESS_LOG).addHandler(terminal)


def log_failures(log: Path, causes: list[str]) -> None:
    lines = [" ".join(cause.splitlines()) for cause in causes]
    try:
        with log.open("a", encoding="utf-8") as handle:
            handle.writelines(f"{_FAILURE}{line}\n" for line in lines)
    except OSError:
        sys.stderr.writelines(f"regionwise: {line}\n" for line in lines)


def causes(logs: Iterable[str | Path]) -> list[str]:
    """Of the failures in these logs, each once."""
    texts = (path.read_text("utf-8", "replace") for path in map(Path, logs) if path.is_file())
    lines = (line for text in texts for line in text.splitlines() if line.startswith(_FAILURE))
    return list(dict.fromkeys(line.removeprefix(_FAILURE) for line in lines))
