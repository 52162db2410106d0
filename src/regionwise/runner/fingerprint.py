"""Digests of files. Among a rule's `params`, one reruns the rule when the content changes, whatever the date."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from regionwise.core.home import CELL_TYPES, GENE_NAMES, PACKAGE, ROOT
from regionwise.runner.paths import is_made_by_workflow

_END = 2**20  # bytes
_ABOVE_API = {"analyses", "plot", "report", "runner", "studies", "bundle"}
_LIBRARY = [file for file in PACKAGE.rglob("*.py") if file.relative_to(PACKAGE).parts[0] not in _ABOVE_API]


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


def code(script: str, *patterns: str) -> str:
    """A rule's script, the library up to `api`, and the further files of the library or workflow that match."""
    patterns += f"scripts/{script}", CELL_TYPES, GENE_NAMES
    further = [file for root in (PACKAGE, ROOT) for pattern in patterns for file in root.glob(pattern)]
    return hashlib.sha256("".join(sorted(map(_unchanging, _LIBRARY + further))).encode()).hexdigest()[:16]


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


_unchanging = cache(digest)
