"""Requests that follow the size of a job's input. Memory and time double on each retry."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

Request = Callable[[Any, Any, int], int]
_COMPRESSION = 20  # a gzipped table of counts is mostly zeros
_MB_PER_THREAD, _MOST_THREADS = 200, 16


def input_mb(files: Any) -> float:
    """The size of the files, once unpacked. Those that do not exist yet count for nothing."""
    paths = [file for path in map(Path, files) for file in (path.rglob("*") if path.is_dir() else [path])]
    return sum(p.stat().st_size * (_COMPRESSION if p.suffix == ".gz" else 1) for p in paths if p.is_file()) / 1e6


def growing(base: float, per_input_mb: float = 0) -> Request:
    def request(wildcards: Any, input: Any, attempt: int) -> int:
        return round((base + per_input_mb * input_mb(input)) * 2 ** (attempt - 1))

    return request


def by_size(wildcards: Any, input: Any) -> int:
    """Threads. Small samples gain more from running side by side."""
    return min(1 + int(input_mb(input) / _MB_PER_THREAD), _MOST_THREADS)
