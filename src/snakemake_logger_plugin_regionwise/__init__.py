"""Snakemake's logger for `regionwise run`: a line for each finished step. The full output goes to a file.

Snakemake imports every plugin at its start, before a checkout has put its own library first. So this imports it late.
"""

import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

_LOG, _INDEX = Path("results/logs/snakemake.log"), Path("results/index.html")
_STEPS = {
    "preprocess": "quality control done",
    "detect_regions": "regions found",
    "impute": "denoised",
    "annotate": "markers and names found",
    "report": "report written",
    "default": "done",
}


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        logging.raiseExceptions = False  # on a full disk, Snakemake's own log would print a traceback for each line
        self._output: list[str] = []
        self._steps: dict[int, str] = {}
        self._finished, self._is_explained, self._folder = "", False, Path()
        self._has_failed = self._has_run = False

    def emit(self, record: Any) -> None:
        event, text = getattr(record, "event", None), self.format(record)
        self._output.append(text)
        if event == LogEvent.JOB_INFO:
            rule, sample = record.rule_name.removesuffix("_st").removesuffix("_msi"), record.wildcards.get("sample")
            step = _STEPS.get(rule, rule.replace("_", " "))
            self._steps[record.jobid] = f"{sample}: {step}" if sample else step
        elif event == LogEvent.JOB_FINISHED:
            self._finished = self._steps.get(record.job_id, "")
        elif event == LogEvent.PROGRESS:
            _show(f"[{record.done:>{len(str(record.total))}}/{record.total}] {self._finished}")
        elif text.startswith(("Creating conda environment", "Nothing to be done")):
            _show(text)
        elif record.levelno >= logging.ERROR:
            from regionwise.runner.job import causes

            self._has_failed = True
            self._is_explained |= event == LogEvent.JOB_ERROR and bool(causes(record.log))
        if event == LogEvent.JOB_INFO or text.startswith("Nothing to be done"):
            self._has_run, self._folder = True, Path.cwd()

    def close(self) -> None:
        """A job's own cause has been printed. Any other failure is told by the end of Snakemake's output."""
        output, self._output = "\n".join(self._output), []
        if output and not self._is_explained and (self._has_failed or not self._has_run):
            from regionwise.core.errors import failed_write

            cause = failed_write(output)
            _show(f"regionwise: {cause}" if cause else "\n".join(output.splitlines()[-25:]))
        if output and self._has_run:
            with suppress(OSError):
                (self._folder / _LOG).write_text(output, "utf-8")
                _show(f"The full log is {self._folder / _LOG}" if self._has_failed else "")
            _show(f"Open {self._folder / _INDEX}" if (self._folder / _INDEX).exists() else "")
        super().close()


def _show(line: str) -> None:
    with suppress(OSError):  # the terminal may be gone
        sys.stderr.write(line and f"{line}\n")
