"""Numbers from text cells, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.io.text import MISSING, is_number

Place = tuple[int, str, str]  # line, column and cell

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_POINTED_CELL = re.compile(r'(?<![^\s;|"])[-+]?\d*\.\d+(?:[eE][-+]?\d+)?(?![^\s;|"])')


class NumberParser:
    """Parses one file's cells. Call `finish` at the end: only the whole file tells what `1,234` or `1.234` means."""

    def __init__(self, path: Path, separator: str) -> None:
        self._path, self._separator = path, separator
        self._has_decimal_points = separator == ","
        self._first: dict[str, Place] = {}
        self._grouped: dict[str, Place] = {}  # by column, the first cell like 1.234
        self._plain: set[str] = set()  # the columns that hold a number with no mark

    def needs_to_see(self, lines: Iterable[str]) -> bool:
        """Whether these lines could have points between thousands, which a quicker parser would take for decimals."""
        if self._has_decimal_points:
            return False
        cells = (cell[0] for line in lines if "." in line for cell in _POINTED_CELL.finditer(line))
        first = next(cells, None)
        if first and not (_GROUPED.fullmatch(first) and all(map(_GROUPED.fullmatch, cells))):
            self._has_decimal_points = True
        return not self._has_decimal_points and bool(first or self._grouped)

    def parse(self, cells: Sequence[str], line: int, columns: Sequence[str]) -> Array:
        """The cells' values; NaN for a missing one."""
        for cell, column in zip(cells, columns, strict=True):
            if "," in cell:
                self._first.setdefault("either" if _GROUPED.fullmatch(cell) else "comma", (line, column, cell))
            elif "." not in cell:
                self._plain.add(column)
            elif _GROUPED.fullmatch(cell):
                self._grouped.setdefault(column, (line, column, cell))
            else:
                self._first.setdefault("point", (line, column, cell))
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
        if "comma" in self._first:
            doubtful = self._first.get("point") or min(self._grouped.values(), default=None)
        else:
            doubtful = self._first.get("either")
        if not doubtful and "point" not in self._first and not self._has_decimal_points:
            # Semicolons come with decimal commas. Elsewhere, three decimals in every cell are just a format.
            mixed = (place for name, place in self._grouped.items() if self._separator == ";" or name in self._plain)
            doubtful = min(mixed, default=None)
        if doubtful:
            line, column, cell = doubtful
            raise InputError(
                f"{self._path}, line {line}, column {column!r}: the mark in {cell!r} could be a decimal mark or a "
                "thousands separator; save the file with commas between cells, and no thousands separators"
            )
