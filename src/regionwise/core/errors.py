"""The one error that users are meant to read."""

import errno
import os
from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """An input or a setting cannot be used. The message is one line that names the cause."""


def failed_write(text: str) -> str | None:
    """The line for an error's text that tells of a full or locked disk. HDF5 and Snakemake pass on only the text."""
    causes = map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS))
    return next((f"the results could not be written: {cause.lower()}" for cause in causes if cause in text), None)


def examples(names: Iterable[object], limit: int = 3) -> str:
    """Quote the first few names for a message."""
    first = [repr(str(name)) for name in islice(names, limit + 1)]
    return ", ".join(first[:limit]) + (", ..." if len(first) > limit else "")
