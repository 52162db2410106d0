"""Results that a run has left behind. They are moved aside, never deleted, so that none passes for current."""

import contextlib
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from regionwise.core.errors import failed_write
from regionwise.core.modality import MODALITIES
from regionwise.report.pages import write_index
from regionwise.runner import edits
from regionwise.runner.edits import RESULTS
from regionwise.runner.job import causes
from regionwise.runner.layout import Layout
from regionwise.runner.project import Project

_STARTED = time.time() - 1


def before_any_job(project: Project) -> None:
    """If an edit cannot be copied, nothing runs."""
    try:
        edits.keep_edits(_results([*project.samples, None]))
    except OSError as error:
        sys.exit(f"regionwise: {failed_write(str(error)) or error}")


def after_run(project: Project, unmade: Iterable[str] = (), failures: Iterable[str] = ()) -> None:
    """`unmade` are the files that Snakemake had to make again, and could not. The index lists what is left."""
    current = [path for name in project.samples if (path := RESULTS / "samples" / name).exists()]
    # On macOS, a sample whose name only changed its letter case keeps its folder.
    gone = [folder.name for folder in RESULTS.glob("samples/*/") if not any(map(folder.samefile, current))]
    _move_aside(
        _results(gone if project.samples else [*gone, None])
        | (_results([*project.samples, None]) & set(map(Path, unmade)))
    )
    for folder in sorted([*RESULTS.glob("samples/*/**/"), RESULTS / "joint"], reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()
    layouts = [layout for layout in map(project.layout, project.samples.values()) if Path(layout.page).exists()]
    if (index := RESULTS / "index.html").exists() or layouts or failures or (RESULTS / "joint").exists():
        write_index(index, [Path(layout.summary) for layout in layouts], failures)
        edits.finish_writing([index])


def after_failure(project: Project, unfinished: list[Any]) -> None:
    """Print each cause that Snakemake's jobs logged in this run."""
    logs = [log for job in unfinished for log in map(Path, job.log) if log.exists()]
    for cause in (found := causes(log for log in sorted(logs) if log.stat().st_mtime >= _STARTED)):
        print(f"regionwise: {cause}", file=sys.stderr)
    with contextlib.suppress(OSError):  # the disk may be full, which has been said
        after_run(project, [file for job in unfinished for file in job.output], found)


def _results(samples: Iterable[str | None]) -> set[Path]:
    layouts = (Layout(modality, sample) for sample in samples for modality in MODALITIES)
    return {path for layout in layouts for path in map(Path, layout.results) if path.is_file()}


def _move_aside(paths: set[Path]) -> None:
    folder = RESULTS / "outdated" / time.strftime("%Y-%m-%d_%H-%M-%S")
    for path in paths:
        (folder / path.parent.relative_to(RESULTS)).mkdir(parents=True, exist_ok=True)
        path.rename(folder / path.relative_to(RESULTS))
    if paths:
        edits.notice(f"results of an earlier run are out of date, and are now in {folder}")
