"""Tables in Markdown, and their places in a page."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from regionwise.core.errors import InputError


def as_table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = ["| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]]) + "\n"


def parse_table(text: str) -> pd.DataFrame:
    """The cells as text, by their first column."""
    header, _, *rows = ([cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in text.splitlines())
    return pd.DataFrame(rows, columns=header).set_index(header[0])


def number(value: float, form: str = ".2f") -> str:
    """Empty for a missing value."""
    return "" if pd.isna(value) else format(value, f"z{form}")


def _place(page: str, name: str) -> re.Match[str]:
    if not (found := re.search(rf"<!-- table: {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)):
        raise InputError(f"the manual has no place marked <!-- table: {name} -->")
    return found


def block(page: str, name: str) -> str:
    return _place(page, name)[1].strip() + "\n"


def with_block(page: str, name: str, text: str) -> str:
    start, end = _place(page, name).span(1)
    return f"{page[:start]}\n{text}\n{page[end:]}"
