"""One rule keeps users' work: a result that is not as the workflow wrote it is copied before any job can replace it.

Snakemake deletes a job's outputs before it starts, so this is checked when the workflow is loaded. Each job leaves a
receipt for each of its outputs, with the digest of what it wrote.
"""

import contextlib
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from regionwise.runner.fingerprint import digest

RESULTS = Path("results")
_RECEIPTS = RESULTS / ".receipts"
_SCRATCH = (RESULTS / "work", RESULTS / "logs")


def begin_writing(outputs: Iterable[str | Path]) -> None:
    """An empty receipt, so that what a killed job leaves does not pass for an edit."""
    for path in filter(_is_shown, map(Path, outputs)):
        if _receipt(path).is_dir():
            shutil.rmtree(_receipt(path))
        elif _receipt(path).exists():
            _receipt(path).write_text("")


def finish_writing(outputs: Iterable[str | Path]) -> None:
    for path in filter(_is_shown, map(Path, outputs)):
        for file in filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]):
            _sign(file)


def keep_edits(results: Iterable[Path]) -> None:
    """`results` may be there without a receipt, as those of earlier versions are."""
    unsigned = [path for path in results if not _receipt(path).exists()]
    for path in unsigned:
        _copy(path)
        _sign(path)
    if unsigned:
        notice(f"{len(unsigned)} results have no record of being unedited; copies are kept in {RESULTS / 'edited'}")

    for receipt in filter(Path.is_file, sorted(_RECEIPTS.rglob("*"))):
        if not is_edited(path := RESULTS / receipt.relative_to(_RECEIPTS)):
            continue
        copy = _copy(path)
        if path.stat().st_mtime < path.stat().st_ctime - 1:  # it was dated back, and later steps must see it as new
            path.touch()
        notice(f"{path} was edited, and a run may write it again; a copy is kept as {copy}")


def is_edited(path: Path) -> bool:
    written, _, checked = _receipt(path).read_text().partition(" ")
    return bool(written) and path.is_file() and checked != _last_change(path) and digest(path) != written


def _is_shown(path: Path) -> bool:
    return path.is_relative_to(RESULTS) and not any(map(path.is_relative_to, _SCRATCH))


def _receipt(path: Path) -> Path:
    return _RECEIPTS / path.relative_to(RESULTS)


def _last_change(path: Path) -> str:
    """Unlike a file's date, this cannot be set back, so a file for which it stands need not be read again."""
    status = path.stat()
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size}"


def _sign(path: Path) -> None:
    with _whole(_receipt(path)) as receipt:
        receipt.write_text(f"{digest(path)} {_last_change(path)}")


def _copy(path: Path) -> Path:
    """A sample's copies are in `edited/<sample>/`, and the others under their own folder's name."""
    place = path.relative_to(RESULTS / "samples" if path.is_relative_to(RESULTS / "samples") else RESULTS)
    if not (target := RESULTS / "edited" / place.with_stem(f"{path.stem}_{digest(path)[:8]}")).exists():
        with _whole(target) as copy:
            shutil.copy2(path, copy)
    return target


@contextlib.contextmanager
def _whole(target: Path) -> Iterator[Path]:
    """Another name to write under, since the disk may fill before the file is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    yield (partial := target.with_name(f"{target.name}.part"))
    partial.replace(target)


def notice(line: str) -> None:
    print(f"Note: {line}", file=sys.stderr)
