"""Snakemake's run, as a line for each finished step. Its full output goes to a log."""

import contextlib
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from regionwise.errors import failed_write
from regionwise.names import NOTICE
from regionwise.runner.job import PROGRESS

LOG = Path("results/logs/snakemake.log")
_STEPS = {
    "read": "read",
    "preprocess": "quality control done",
    "detect_regions": "regions found",
    "impute": "denoised",
    "annotate": "markers and names found",
    "report": "report written",
}
_SHOWN = ("regionwise: ", NOTICE, PROGRESS, "Creating conda environment", "Nothing to be done")
_TAIL = 25


def run(command: list[str], folder: Path) -> int:
    """`folder` is the one that Snakemake works in. Returns its exit code."""
    output: list[str] = []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as snakemake:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal tells Snakemake too, which needs time to clean up
        signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
        shown = []
        for line in readable(_logged(snakemake.stderr or (), folder / LOG, output)):
            with contextlib.suppress(OSError):  # Snakemake would wait for ever if its output were no longer read
                print(line, file=sys.stderr, flush=True)
            shown.append(line)
    if snakemake.returncode and (cause := failed_write("".join(output))):
        if not any(cause in line for line in shown):
            print(f"regionwise: {cause}", file=sys.stderr)
        return snakemake.returncode
    if not shown:  # it ran no job: it listed or unlocked something, or could not start
        sys.stderr.writelines(output)
        return snakemake.returncode
    if snakemake.returncode and not any(line.startswith("regionwise: ") for line in shown):
        sys.stderr.writelines(output[-_TAIL:])
    if snakemake.returncode and (folder / LOG).exists():
        print(f"The full log is {folder / LOG}", file=sys.stderr)
    index = folder / "results/index.html"
    if index.exists() and any(line.startswith(("Finished", "Nothing", "Error in")) for line in output):
        print(f"Open {index.absolute()}", file=sys.stderr)
    return snakemake.returncode


def _logged(lines: Iterable[str], log: Path, output: list[str]) -> Iterator[str]:
    """The log starts once a job has made its folder, so that a refused command leaves nothing behind."""
    written = 0
    for line in lines:
        output.append(line)
        if (written or line.startswith(("Finished", "Error in"))) and log.parent.is_dir():
            with contextlib.suppress(OSError), log.open("a" if written else "w", encoding="utf-8") as file:
                file.writelines(output[written:])
            written = len(output)
        yield line.rstrip("\n")


def readable(lines: Iterable[str]) -> Iterator[str]:
    samples: dict[str, str] = {}
    job, finished, last = "", "", ""
    for line in lines:
        if found := re.fullmatch(r"\s+jobid: (\d+)", line):
            job = found[1]
        elif found := re.match(r"\s+wildcards: (?:.*, )?sample=([^,]*)", line):
            samples[job] = f"{found[1]}: "
        elif found := re.fullmatch(r"Finished jobid: (\d+) \(Rule: (\w+)\)", line):
            rule = re.sub(r"_(st|msi)$", "", found[2]) if found[1] in samples else found[2]
            finished = samples.get(found[1], "") + _STEPS.get(
                rule, "done" if found[1] == "0" else rule.replace("_", " ")
            )
        elif found := re.match(r"(\d+) of (\d+) steps", line):
            yield f"[{found[1]:>{len(found[2])}}/{found[2]}] {finished}"
        elif line.startswith(_SHOWN) and line != last:
            yield (last := line)
