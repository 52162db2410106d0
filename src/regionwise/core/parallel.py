"""Threads that change no result: the work is cut in the same way for any number, and put together in order."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

from regionwise.core.names import PROGRESS_LOG

Item = TypeVar("Item")
Result = TypeVar("Result")

_threads = ContextVar("threads", default=1)  # a worker starts from the default, so work is divided only once
_QUIET = 20  # seconds between reports of progress

progress = logging.getLogger(PROGRESS_LOG).info


@contextmanager
def using(threads: int) -> Iterator[None]:
    """BLAS gets one thread, since its own would change the order of sums, and with it a label here and there."""
    token = _threads.set(max(threads, 1))
    try:
        with threadpool_limits(1):
            yield
    finally:
        _threads.reset(token)


def threads() -> int:
    return _threads.get()


def each(function: Callable[[Item], Result], items: Iterable[Item], doing: str = "") -> list[Result]:
    """`doing` names the work, if it may take long enough to report on."""
    work, results, reported = list(items), [], time.monotonic()
    with ExitStack() as stack:
        mapped: Iterator[Result] = map(function, work)
        if threads() > 1 and len(work) > 1:
            pool = ThreadPoolExecutor(threads())
            stack.callback(pool.shutdown, cancel_futures=True)
            mapped = pool.map(function, work)
        for result in mapped:
            results.append(result)
            if doing and time.monotonic() > reported + _QUIET:
                progress("%s, %d%%", doing, 100 * len(results) // len(work))
                reported = time.monotonic()
    return results
