"""The rows of a wide table of numbers, streamed into a sparse matrix."""

from itertools import islice

import numpy as np
from scipy import sparse

from regionwise.core.arrays import BLOCK_VALUES, Array, Sparse
from regionwise.core.errors import InputError
from regionwise.core.limits import check_input_size
from regionwise.io.numbers import NumberParser
from regionwise.io.text import MISSING, TextTable, is_number


def holds_text(table: TextTable, column: int) -> bool:
    cells = (row[column] for row in table.preview if column < len(row))
    if any(is_number(row[column]) for row in table.preview if column < len(row)):
        # A first column may mix names and numbers; elsewhere that is a typing error, reported by line.
        return column == 0 and not all(is_number(cell) or cell.casefold() in MISSING for cell in cells)
    return any(cell.casefold() not in MISSING for cell in cells)


def read_body(table: TextTable, text: list[int], numeric: list[int]) -> tuple[Sparse, list[list[str]], Array]:
    """The feature values, the text cells and the coordinate columns, a block of lines at a time."""
    if not table.preview:
        raise InputError(f"{table.path} has a header but no rows")
    features = np.setdiff1d(np.arange(len(table.header)), text + numeric)
    parser, lines = NumberParser(table.path, table.separator), table.lines()
    matrices, cells, coordinates, stored = [], [], [], 0
    while block := list(islice(lines, max(1, BLOCK_VALUES // len(table.header)))):
        quickly = None if parser.needs_to_see(line for _, line in block) else _parse_plain(table, block, text)
        values, block_cells = quickly or _parse_by_cell(table, block, text, parser)
        feature_values = values[:, features].astype(np.float32)
        if not np.isfinite(feature_values).all():
            row, column = np.argwhere(~np.isfinite(feature_values))[0]
            raise InputError(
                f"{table.path}, line {block[row][0]}, column {table.header[features[column]]!r}: "
                "the value is missing; write 0 where nothing was detected"
            )
        matrices.append(sparse.csr_matrix(feature_values))
        cells += block_cells
        coordinates.append(values[:, numeric])
        stored += matrices[-1].nnz
        check_input_size(len(cells), stored=stored)
    parser.finish()
    return sparse.vstack(matrices, format="csr"), cells, np.concatenate(coordinates)


def _parse_plain(
    table: TextTable, block: list[tuple[int, str]], text: list[int]
) -> tuple[Array, list[list[str]]] | None:
    """numpy's parser, ten times faster than going cell by cell. None where the block is not plain."""
    cells: list[str] = []

    def keep(cell: str) -> float:
        cells.append(cell.strip())
        return 0.0

    try:
        values = np.loadtxt(
            [line for _, line in block],
            delimiter=table.separator,
            converters=dict.fromkeys(text, keep),
            comments=None,
            quotechar='"',
            ndmin=2,
        )
    except ValueError:
        return None
    if values.shape != (len(block), len(table.header)) or any('"' in cell for cell in cells):
        return None
    return values, [cells[row * len(text) : (row + 1) * len(text)] for row in range(len(block))]


def _parse_by_cell(
    table: TextTable, block: list[tuple[int, str]], text: list[int], parser: NumberParser
) -> tuple[Array, list[list[str]]]:
    values, kept = [], []
    for number, line in block:
        cells = table.cells(number, line)
        kept.append([cells[i] for i in text])
        for i in text:
            cells[i] = "0"
        values.append(parser.parse(cells, number, table.header))
    return np.array(values), kept
