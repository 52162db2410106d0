"""Wall-clock time of a call."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

Result = TypeVar("Result")


def timed(function: Callable[..., Result], *args: Any, **kwargs: Any) -> tuple[Result, float]:
    start = perf_counter()
    return function(*args, **kwargs), perf_counter() - start
