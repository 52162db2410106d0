"""Files for the tools that people use next."""

from collections.abc import Mapping
from os import PathLike

import numpy as np
import pandas as pd
import xlsxwriter
from anndata import AnnData

from regionwise.io.positions import space_ranger_barcode
from regionwise.names import FILTERED
from regionwise.palette import colours
from regionwise.spatial.neighbours import find_lattice

_SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_CELL_LENGTH, _CUT = 32_767, " [cut at Excel's limit; the .tsv file has it all]"
_BLANK_SIDE = 200


def write_loupe(regions: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Loupe Browser's category file. A barcode that it does not list stays unlabelled there."""
    kept = regions[regions["region"] != FILTERED]
    barcodes = kept["spot"].map(space_ranger_barcode)
    kept = kept.assign(spot=barcodes) if barcodes.is_unique else kept
    kept[["spot", "region"]].to_csv(path, header=["Barcode", "Region"], index=False, lineterminator="\n")


def write_workbook(tables: Mapping[str, pd.DataFrame], path: str | PathLike[str]) -> None:
    """A sheet per table, continued on further sheets past Excel's limit. Text is only ever written as text."""
    with xlsxwriter.Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            for part, start in enumerate(range(0, max(len(table), 1), _SHEET_ROWS), start=1):
                sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
                sheet.freeze_panes(1, 0)
                for column, title in enumerate(table):
                    sheet.set_column(column, column, 50 if title in ("term", "genes", "name", "evidence") else 17)
                    sheet.write_string(0, column, title, bold)
                for row, cells in enumerate(table[start : start + _SHEET_ROWS].itertuples(index=False), start=1):
                    for column, cell in enumerate(cells):
                        if isinstance(cell, str):
                            if cell:
                                sheet.write_string(row, column, _fitted(cell))
                        elif not pd.isna(cell):
                            sheet.write(row, column, cell)


def _fitted(text: str) -> str:
    return text if len(text) <= _CELL_LENGTH else text[: _CELL_LENGTH - len(_CUT)] + _CUT


def prepare_for_plotting(adata: AnnData) -> None:
    """Add what scanpy's and squidpy's spatial plots assume: a "hires" image, a spot size, and the regions' colours."""
    xy = adata.obsm["spatial"]
    blank = {
        "images": {"lowres": np.full((_BLANK_SIDE, _BLANK_SIDE, 3), 255, np.uint8)},
        "scalefactors": {"tissue_lowres_scalef": _BLANK_SIDE / (1.05 * max(xy.max(), 1e-9))},
        "metadata": {"blank": True},
    }
    [slide] = adata.uns.setdefault("spatial", {"slide": blank}).values()
    images, factors = slide["images"], slide["scalefactors"]
    if "hires" not in images and "lowres" in images:
        images["hires"], factors["tissue_hires_scalef"] = images["lowres"], factors.get("tissue_lowres_scalef", 1.0)
    factors.setdefault("spot_diameter_fullres", 0.9 * find_lattice(xy).spacing)
    adata.uns["region_colors"] = list(colours(adata.obs["region"].cat.categories).values())
