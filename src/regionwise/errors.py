"""The one error that users are meant to read."""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """An input or a setting cannot be used. The message is one line that names the cause."""


def examples(names: Iterable[object], limit: int = 3) -> str:
    """Quote the first few names for a message."""
    first = [repr(str(name)) for name in islice(names, limit + 1)]
    return ", ".join(first[:limit]) + (", ..." if len(first) > limit else "")
