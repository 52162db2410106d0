"""Results that a run has left behind. They are moved aside, never deleted, so that none passes for current."""

import contextlib
import json
import sys
import time
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from regionwise.errors import failed_write
from regionwise.names import NOTICE
from regionwise.report.pages import link_joint_report, write_index
from regionwise.runner import edits, layout
from regionwise.runner.edits import RESULTS
from regionwise.runner.job import report_failures
from regionwise.runner.project import Project

_INDEX = RESULTS / "index.html"
JOINT_RECORD = "results/work/joint.json"


def before_any_job(project: Project) -> None:
    """If an edit cannot be copied, nothing runs."""
    stages = (stage for name in project.samples for stage in layout.stages(name, layout.MODALITIES))
    try:
        edits.keep_edits(dict.fromkeys(chain(*stages, layout.JOINT_FILES)))
    except OSError as error:
        sys.exit(f"regionwise: {failed_write(str(error)) or error}")


def after_success(project: Project) -> None:
    """Every report links to the index, so one is written even where only some reports were asked for."""
    removed = _of_removed_samples(project)
    _move_aside(removed + _of_joint_run(project, failed=False))
    if _INDEX.exists() and not removed:
        link_joint_report(_INDEX)
    elif _INDEX.exists() or any(RESULTS.glob("joint/report.html")) or any(RESULTS.glob("samples/*/report.html")):
        write_index(_INDEX, [path for name in project.samples if (path := Path(layout.summary(name))).exists()])
    edits.finish_writing([_INDEX])


def after_failure(project: Project) -> None:
    """The index waits for every sample, so here it is written for those that are up to date."""
    causes, found = report_failures(RESULTS, project.started), _of_samples(project)
    _move_aside(found + _of_removed_samples(project) + _of_joint_run(project, failed=True))
    summaries = [Path(layout.summary(name)) for name in project.samples]
    edits.begin_writing([_INDEX])
    write_index(_INDEX, [path for path in summaries if path.exists() and path not in found], causes)
    edits.finish_writing([_INDEX])


def _of_removed_samples(project: Project) -> list[Path]:
    """The folders of samples that the sheet no longer has."""
    listed = [RESULTS / "samples" / name for name in (*project.samples, *project.sheet.refused)]
    folders = {table.parent for table in RESULTS.glob("samples/*/*.tsv")}.difference(listed)
    # On macOS, a sample whose name only changed its letter case keeps its folder.
    return sorted(folder for folder in folders if not any(own.exists() and own.samefile(folder) for own in listed))


def _behind(stages: Sequence[Sequence[str]]) -> list[Path]:
    """The files that come after a stage whose own are missing. Snakemake removes those of a job that fails."""
    broken = next((i for i, stage in enumerate(stages) if not all(Path(name).exists() for name in stage)), len(stages))
    return [Path(name) for stage in stages[broken + 1 :] for name in stage if Path(name).exists()]


def _of_samples(project: Project) -> list[Path]:
    """What is out of date among the files of the samples that this run refused, or tried."""
    refused = (file for name in project.sheet.refused for own in layout.stages(name, layout.MODALITIES) for file in own)
    found = [path for path in map(Path, dict.fromkeys(refused)) if path.exists()]
    for name, sample in project.samples.items():
        logs = RESULTS / "logs/samples" / name
        if logs.is_dir() and any(path.stat().st_mtime >= project.started for path in (logs, *logs.iterdir())):
            found += _behind(layout.stages(name, [sample.modality], project.denoised_files(sample)))
    return found


def _of_joint_run(project: Project, *, failed: bool) -> list[Path]:
    """All its files, unless they were made by this plan, after its inputs. Only a failure makes an input go missing."""
    record, made = Path(JOINT_RECORD), [path for path in map(Path, layout.JOINT_FILES) if path.exists()]
    inputs = [
        RESULTS / "work" / name / file for name in project.joint_samples for file in ("raw.h5ad", "prepared.h5ad")
    ]
    used = [path.stat().st_mtime for path in inputs if path.exists()]
    is_same = record.exists() and json.loads(record.read_text("utf-8")) == project.joint_plan
    is_whole = not failed or len(used) == len(inputs)
    return [] if is_same and is_whole and max(used, default=0) <= record.stat().st_mtime else made


def _move_aside(paths: Iterable[Path]) -> None:
    shown = [path for path in paths if not path.is_relative_to(RESULTS / "work")]
    folder = RESULTS / "outdated" / time.strftime("%Y-%m-%d_%H-%M-%S")
    for path in shown:
        (folder / path.parent.relative_to(RESULTS)).mkdir(parents=True, exist_ok=True)
        path.rename(folder / path.relative_to(RESULTS))
    if shown:
        print(f"{NOTICE}results of an earlier run are out of date, and are now in {folder}", file=sys.stderr)
        for emptied in sorted({path.parent for path in shown}, reverse=True):
            with contextlib.suppress(OSError):
                emptied.rmdir()
