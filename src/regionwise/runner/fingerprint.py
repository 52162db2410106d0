"""What makes a user's file this file. As a rule's parameter, it reruns the rule for a replacement of any date."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from regionwise.runner.paths import is_made_by_workflow

_END = 2**20  # bytes


def fingerprint(files: Iterable[Path]) -> str:
    """Small files count by their content. Large ones count by their size, date and two ends, so that this is quick."""
    hashed = hashlib.sha256()
    for path in (file for file in files if not is_made_by_workflow(file)):
        status = path.stat()
        with path.open("rb") as file:
            hashed.update(f"{status.st_size} {status.st_mtime_ns * (status.st_size > 2 * _END)}".encode())
            hashed.update(file.read(_END))
            file.seek(max(status.st_size - _END, 0))
            hashed.update(file.read(_END))
    return hashed.hexdigest()[:16]


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
