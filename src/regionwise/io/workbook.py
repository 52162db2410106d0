"""An Excel workbook of plain tables, written a column at a time.

XlsxWriter goes cell by cell, and takes 13 times as long: several seconds for one slide's markers.
"""

import re
import zipfile
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import escape
from os import PathLike

import numpy as np
import pandas as pd

_SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_TOO_LONG = "{}.tsv has {:,} rows, too many for Excel."
_CELL_LENGTH, _CUT = 32_767, " [cut at Excel's limit; the .tsv file has it all]"
_WIDE_COLUMNS = ("term", "genes", "name", "evidence")
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BLOCK_ROWS = 20_000

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINKS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/>'
    '<xf fontId="1" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def write_workbook(tables: Mapping[str, pd.DataFrame], path: str | PathLike[str]) -> None:
    """A sheet per table. One too long for Excel only points to its file. Text is only ever written as text."""
    sheets = {
        name: table if len(table) <= _SHEET_ROWS else pd.DataFrame({"name": [_TOO_LONG.format(name, len(table))]})
        for name, table in tables.items()
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, text in _contents(list(sheets)).items():
            book.writestr(name, text)
        for number, table in enumerate(sheets.values(), start=1):
            with book.open(f"xl/worksheets/sheet{number}.xml", "w") as file:
                for text in _sheet(table):
                    file.write(text.encode())


def _contents(names: list[str]) -> dict[str, str]:
    parts = [("worksheet", f"worksheets/sheet{i + 1}.xml") for i in range(len(names))] + [("styles", "styles.xml")]
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>'
        for kind, part in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(f'<sheet name="{escape(name)}" sheetId="{i}" r:id="rId{i}"/>' for i, name in enumerate(names, 1))
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _links([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links(parts),
        "xl/styles.xml": _STYLES,
    }


def _links(parts: list[tuple[str, str]]) -> str:
    links = (
        f'<Relationship Id="rId{i}" Type="{_LINKS}/{kind}" Target="{to}"/>' for i, (kind, to) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


def _sheet(table: pd.DataFrame) -> Iterator[str]:
    widths = "".join(
        f'<col min="{i}" max="{i}" width="{50 if name in _WIDE_COLUMNS else 17}" customWidth="1"/>'
        for i, name in enumerate(table, 1)
    )
    header = "".join(_cell(name).replace("<c ", '<c s="1" ', 1) for name in table)
    yield (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols>{widths}</cols><sheetData><row r="1">{header}</row>'
    )
    for start in range(0, len(table), _BLOCK_ROWS):
        columns = [_cells(column) for _, column in table[start : start + _BLOCK_ROWS].items()]
        rows = enumerate(map("".join, zip(*columns, strict=True)), start + 2)
        yield "".join([f'<row r="{number}">{cells}</row>' for number, cells in rows])
    yield "</sheetData></worksheet>"


def _cells(column: pd.Series) -> list[str]:
    codes, values = pd.factorize(column)
    if values.dtype.kind == "f" and np.isfinite(values).all():
        cells = [f"<c><v>{value:.12g}</v></c>" for value in values.tolist()]
    else:
        cells = list(map(_cell, values.tolist()))
    return np.array([*cells, "<c/>"], dtype=object)[codes].tolist()


@lru_cache(100_000, typed=True)
def _cell(value: object) -> str:
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if isinstance(value, int | float) and np.isfinite(value):
        return f"<c><v>{value}</v></c>"
    text = str(value)
    if len(text) > _CELL_LENGTH:
        text = text[: _CELL_LENGTH - len(_CUT)] + _CUT
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>' if text else "<c/>"
