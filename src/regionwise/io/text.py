"""Delimited text as people save it. It needs only what Snakemake brings, since the Snakefile reads the sheet."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import charset_normalizer

from regionwise.core.errors import InputError
from regionwise.io.formats import refuse_foreign

# In order of trust: commas also serve as decimal marks, and spaces occur inside names.
_SEPARATORS = ("\t", ";", ",", "|", " ")
_OPEN_QUOTE = re.compile(r'(^|[\t;,])"([^"]|"")*$')
_PREVIEW_LINES = 60
_HEAD_BYTES = 1_000_000
MISSING = frozenset({"", "na", "nan", "n/a", "#n/a", "null"})
SUMS = frozenset({"total", "totals", "grand_total", "sum"})  # what a spreadsheet calls a row of them


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    """As text, unpacked and in its own encoding."""
    refuse_foreign(path)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            head = b"".join(file.readlines(_HEAD_BYTES))
        head += b" " * (len(head) % 2)  # UTF-16 comes in pairs of bytes
        readings = charset_normalizer.from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
        # Other encodings are almost never valid UTF-8 by chance, however odd its characters look.
        text = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
        if text is None or "\0" in str(text):
            raise InputError(f"{path} is not a text file, nor of any other format that regionwise reads")
        with opener(path, "rt", encoding=text.encoding) as handle:
            yield handle
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in one encoding throughout; save it as 'CSV UTF-8'") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, with their numbers in the file."""
    with opened(path) as handle:
        lines = enumerate((line.rstrip("\n").lstrip("\ufeff").replace("\xa0", " ") for line in handle), start=1)
        for number, line in lines:
            if line.count('"') % 2 and _OPEN_QUOTE.search(line):  # a cell with a line break in it
                line = _with_rest_of_cell(line, lines, f"{path}, line {number}")
            if line.strip(' \t,;"'):
                yield number, line


def _with_rest_of_cell(line: str, lines: Iterator[tuple[int, str]], place: str) -> str:
    for _, more in islice(lines, _PREVIEW_LINES):
        line += " " + more
        if line.count('"') % 2 == 0:
            return line
    raise InputError(f"{place}: a quote is opened and never closed")


def split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # under the wrong separator, a wide line is one overlong cell
        return [line]
    return [cell.strip() for cell in cells]


def column_key(name: str) -> str:
    """A column's name without its letter case, spaces and punctuation: `In Tissue` gives `in_tissue`."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def numbered(keys: list[str]) -> list[str]:
    """A name for each column that has none."""
    return [key or f"column_{i + 1}" for i, key in enumerate(keys)]


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?", cell))


@dataclass(frozen=True)
class TextTable:
    """Where a file's header is, and how its lines split."""

    path: Path
    separator: str
    header: list[str]
    header_line: int
    preview: list[list[str]]

    @property
    def keys(self) -> list[str]:
        keys = [column_key(name) for name in self.header]
        return ["", *keys[1:]] if keys[:1] == ["x"] and keys.count("x") == 2 else keys  # R's name for its row names

    def lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in numbered_lines(self.path) if number > self.header_line)

    def cells(self, number: int, line: str) -> list[str]:
        """A line's cells, padded to the header's width."""
        cells, width = split(line, self.separator), len(self.header)
        if any(cells[width:]):
            raise InputError(f"{self.path}, line {number}: {len(cells)} cells, but the header has {width}")
        return cells[:width] + [""] * (width - len(cells))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        return ((number, self.cells(number, line)) for number, line in self.lines())


def open_table(path: Path, known_columns: Collection[str] = ()) -> TextTable:
    """Find the separator and the header, below any title.

    The header is the first line that names a known column, or else the first as wide as the table.
    """
    numbers, lines = _preview(path)
    candidates = [separator for separator in _SEPARATORS if _splits(lines, separator)] or ["\t"]
    best = _table(path, numbers, lines, candidates[0], known_columns)
    # A mark that only notes or decimals hold does not reach the header.
    for other in (_table(path, numbers, lines, mark, known_columns) for mark in candidates[1:] if mark != " "):
        known, best_known = (len(set(known_columns).intersection(table.keys)) for table in (other, best))
        is_even = len({len(row) for row in other.preview} | {len(other.header)}) == 1
        if known > best_known or (known == best_known and is_even and other.header_line < best.header_line):
            best = other
    return best


def _table(
    path: Path, numbers: list[int], lines: list[str], separator: str, known_columns: Collection[str]
) -> TextTable:
    rows = [split(line, separator) for line in lines]
    filled = [sum(map(bool, row)) for row in rows]
    width = _usual([_used_width(row) for row in rows])
    wide = [i for i, row in enumerate(rows) if filled[i] >= max(2, width - 1) or (width == 2 and not row[0])]
    named = [
        i
        for i, row in enumerate(rows)
        if 2 * filled[i] >= width and any(column_key(cell) in known_columns for cell in row[:50])
    ]
    start = min(named[:1] or wide[:1] or [0])
    header, body = rows[start][: _used_width(rows[start])], rows[start + 1 :]
    if body and all(_used_width(row) == len(header) + 1 == len(rows[start]) + 1 for row in body):
        header = ["", *header]  # R gives its row names no header cell
    return TextTable(path, separator, header, numbers[start], body)


def _preview(path: Path) -> tuple[list[int], list[str]]:
    preview = list(islice(numbered_lines(path), _PREVIEW_LINES))
    if not preview:
        raise InputError(f"{path} is empty")
    return [number for number, _ in preview], [line for _, line in preview]


def _splits(lines: list[str], separator: str) -> bool:
    """Whether the separator divides the lower half of the preview, which no title reaches."""
    lower = lines[len(lines) // 2 :][-5:]
    return 2 * sum(separator in line and len(split(line, separator)) > 1 for line in lower) > len(lower)


def _used_width(row: list[str]) -> int:
    return next((i + 1 for i in reversed(range(len(row))) if row[i]), 0)


def _usual(widths: list[int]) -> int:
    return Counter(reversed(widths)).most_common(1)[0][0]
