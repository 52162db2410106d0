"""Results that a run has left behind. They are moved aside, never deleted, so that none passes for current."""

import json
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

RESULTS = Path("results")
JOINT_RECORD = RESULTS / "work/joint.json"

Stages = Sequence[Sequence[str]]  # each stage's files are made from those of the stages before it


def behind(stages: Stages) -> list[Path]:
    """The files that come after a stage whose own are missing. Snakemake removes those of a job that fails."""
    broken = next((i for i, stage in enumerate(stages) if not all(Path(name).exists() for name in stage)), len(stages))
    return [Path(name) for stage in stages[broken + 1 :] for name in stage if Path(name).exists()]


def of_samples(stages: Mapping[str, Stages], refused: Collection[str], since: float) -> list[Path]:
    """What is out of date among the files of the samples that this run tried, or refused."""
    found = []
    for name, own in stages.items():
        logs = RESULTS / "logs/samples" / name
        if name in refused:
            found += [Path(file) for stage in own for file in stage if Path(file).exists()]
        elif logs.is_dir() and any(path.stat().st_mtime >= since for path in (logs, *logs.iterdir())):
            found += behind(own)
    return found


def of_joint_run(inputs: Sequence[str], outputs: Sequence[str], plan: Mapping[str, Any], failed: bool) -> list[Path]:
    """All its files, unless they were made by this plan, after its inputs. Only a failure makes an input go missing."""
    is_same = JOINT_RECORD.exists() and json.loads(JOINT_RECORD.read_text("utf-8")) == plan
    made = [path for path in map(Path, outputs) if path.exists()]
    used = [path.stat().st_mtime for path in map(Path, inputs) if path.exists()]
    is_whole = not failed or len(used) == len(inputs)
    return [] if is_same and is_whole and max(used, default=0) <= JOINT_RECORD.stat().st_mtime else made


def move_aside(paths: Iterable[Path]) -> str | None:
    """Returns a line that says where they went."""
    shown = [path for path in paths if not path.is_relative_to(RESULTS / "work")]
    folder = RESULTS / "outdated" / time.strftime("%Y-%m-%d_%H-%M-%S")
    for path in shown:
        (folder / path.parent.relative_to(RESULTS)).mkdir(parents=True, exist_ok=True)
        path.rename(folder / path.relative_to(RESULTS))
    return f"{len(shown)} results of an earlier run are out of date, and were moved to {folder}." if shown else None
