"""One rule keeps users' work: a result that is not as the workflow wrote it is copied before any job can replace it.

Snakemake deletes a job's outputs before it starts, so this is checked when the workflow is loaded. Each job leaves a
receipt for each of its outputs, with the digest of what it wrote.
"""

import contextlib
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from regionwise.names import NOTICE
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
            _sign(file, digest(file))


def keep_edits(expected: Iterable[str]) -> None:
    """`expected` are the outputs that may be there without a receipt, as those of earlier versions are."""
    unsigned = [
        path for path in map(Path, expected) if _is_shown(path) and path.is_file() and not _receipt(path).exists()
    ]
    for path in unsigned:
        _copy(path, now := digest(path))
        _sign(path, now)
    if unsigned:
        _say(f"{len(unsigned)} results have no record of being unedited; copies are kept in {RESULTS / 'edited'}")

    for receipt in filter(Path.is_file, sorted(_RECEIPTS.rglob("*"))):
        path, (written, _, checked) = RESULTS / receipt.relative_to(_RECEIPTS), receipt.read_text().partition(" ")
        if not written or not path.is_file() or checked == _last_change(path):
            continue
        if (now := digest(path)) == written:
            with contextlib.suppress(OSError):  # this only saves reading it again
                _sign(path, now)
            continue
        if not _copy_of(path, now).exists():
            _copy(path, now)
        if path.stat().st_mtime < path.stat().st_ctime - 1:  # it was dated back, and later steps must see it as new
            path.touch()
        _say(f"{path} was edited, and a run may write it again; a copy is kept as {_copy_of(path, now)}")


def _is_shown(path: Path) -> bool:
    return path.is_relative_to(RESULTS) and not any(map(path.is_relative_to, _SCRATCH))


def _receipt(path: Path) -> Path:
    return _RECEIPTS / path.relative_to(RESULTS)


def _last_change(path: Path) -> str:
    """Unlike a file's date, this cannot be set back, so a file for which it stands need not be read again."""
    status = path.stat()
    return f"{status.st_ctime_ns} {status.st_mtime_ns} {status.st_size}"


def _sign(path: Path, content: str) -> None:
    with _whole(_receipt(path)) as receipt:
        receipt.write_text(f"{content} {_last_change(path)}")


def _copy_of(path: Path, content: str) -> Path:
    """A sample's copies are in `edited/<sample>/`, and the others under their own folder's name."""
    place = path.relative_to(RESULTS / "samples" if path.is_relative_to(RESULTS / "samples") else RESULTS)
    return RESULTS / "edited" / place.with_stem(f"{path.stem}_{content[:8]}")


def _copy(path: Path, content: str) -> None:
    with _whole(_copy_of(path, content)) as copy:
        shutil.copy2(path, copy)


@contextlib.contextmanager
def _whole(target: Path) -> Iterator[Path]:
    """Another name to write under, since the disk may fill before the file is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    yield (partial := target.with_name(f"{target.name}.part"))
    partial.replace(target)


def _say(line: str) -> None:
    print(NOTICE + line, file=sys.stderr)
