"""Numbers from text cells, with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from regionwise.arrays import Array
from regionwise.errors import InputError
from regionwise.io.text import MISSING, is_number

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class NumberParser:
    """Parses one file's cells. Call `finish` at the end: only the whole file tells what `1,234` means."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._first: dict[str, tuple[int, str]] = {}

    def parse(self, cells: Sequence[str], line: int, columns: Sequence[str]) -> Array:
        """The cells' values; NaN for a missing one."""
        for cell in cells:
            if "," in cell:
                self._first.setdefault("either" if _GROUPED.fullmatch(cell) else "comma", (line, cell))
            elif "." in cell:
                self._first.setdefault("point", (line, cell))
        try:
            return np.array([cell.replace(",", ".") for cell in cells], dtype=np.float64)
        except ValueError:
            return np.array([self._one(cell, line, name) for cell, name in zip(cells, columns, strict=True)])

    def _one(self, cell: str, line: int, column: str) -> float:
        if cell.casefold() in MISSING:
            return np.nan
        if is_number(cell) and cell.count(",") + cell.count(".") < 2:
            return float(cell.replace(",", "."))
        raise InputError(f"{self._path}, line {line}, column {column!r}: {cell!r} is not a plain number")

    def finish(self) -> None:
        doubtful = self._first.get("point" if "comma" in self._first else "either")
        if doubtful:
            raise InputError(
                f"{self._path}, line {doubtful[0]}: the mark in {doubtful[1]!r} could be a decimal mark or a "
                "thousands separator; save the file with decimal points and no thousands separators"
            )
