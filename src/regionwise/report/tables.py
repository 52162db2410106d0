"""The tables of a page: which rows and columns it shows of each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array
from regionwise.report.packing import Pack

MOST_ROWS, MOST_SEARCHED = 30_000, 500_000
_KINDS = {"feature": "feature", "parent_ion": "feature", "genes": "features", "region": "region", "neighbour": "region"}
_HEADINGS = {
    "p_adjusted": "Adjusted p",
    "log2_fold_change": "log2 fold change",
    "log2_odds_ratio": "log2 odds ratio",
    "share_inside": "Share seen inside",
    "share_outside": "Share seen outside",
    "genes": "Genes in the term",
    "pattern_z": "Pattern (z)",
    "held_out_p": "Held-out p",
    "ppm_error": "Error (ppm)",
    "identity": "Putative identity",
    "fdr": "FDR",
    "identity_fdr": "Its FDR",
}
_MARKERS = "region feature identity identity_fdr log2_fold_change p_adjusted share_inside share_outside"
_SIGNIFICANT = "p_adjusted < 0.05", "which are not significant"


@dataclass(frozen=True)
class _View:
    columns: str
    rows: str = ""  # a condition on them
    others: str = ""  # what the file's other rows are
    unlisted: str = ""  # what it means that a feature has no row


_VIEWS = {
    "region_tree": _View("region name spots pattern_z held_out_p agreement"),
    "markers": _View(_MARKERS, "marker", "which are not markers"),
    "subregion_markers": _View(_MARKERS),
    "enrichment": _View("region condition reference direction library term odds_ratio p_adjusted genes", *_SIGNIFICANT),
    "spatial_features": _View(
        "feature score p_adjusted pattern", *_SIGNIFICANT, "was tested, and no pattern was found."
    ),
    "spatial_features_by_region": _View("region feature score p_adjusted pattern"),
    "border_features": _View("region neighbour feature kind log2_fold_change p_adjusted"),
    "ions": _View("feature identity identity_fdr parent_ion isotope charge ratio correlation pattern"),
    "identities": _View(
        "feature putative_name adduct fdr formula ppm_error isotope_fit other_adducts isomers",
        "best",
        "which are isomers and less likely matches",
    ),
    "conditions": _View(
        "region feature condition reference log2_fold_change p_adjusted test",
        unlisted="was measured, but is too faint to be compared.",
    ),
    "composition_tests": _View("region condition reference share reference_share p_adjusted test"),
}


def packed_table(name: str, tables: Mapping[str, pd.DataFrame], feature_heading: str, pack: Pack) -> dict[str, Any]:
    """Every cell as text. A table with no view is shown whole. Past its leading rows, it is there only for a search."""
    table = tables[name].rename(columns={"parent": "parent_ion"} if name == "ions" else {})
    in_file, view = len(table), _VIEWS.get(name, _View(""))
    if view.columns:
        table = (table.query(view.rows) if view.rows and len(table) else table).filter(view.columns.split())
    if "identity_fdr" in table and table["identity_fdr"].isna().all():
        table = table.drop(columns=["identity", "identity_fdr"])
    place = _place_in_turn(table)
    leading, further = table[place < MOST_ROWS], table[(place >= MOST_ROWS) & (place < MOST_SEARCHED)]
    headings = _HEADINGS | {"feature": feature_heading}
    columns = [
        {"key": key, "title": headings.get(key, key.replace("_", " ").capitalize()), "kind": _KINDS.get(key, "text")}
        for key in table
    ]
    parts = {"cells": leading, "further": further}
    cells = {part: pack.json([texts(own) for _, own in rows.items()]) for part, rows in parts.items() if len(rows)}
    sizes = {"shown": len(leading), "held": len(leading) + len(further), "total": len(table), "in_file": in_file}
    return {"columns": columns, **cells, **sizes, "others": view.others, "unlisted": view.unlisted}


def _place_in_turn(table: pd.DataFrame) -> Array:
    """Each row's place, if every region and comparison gives its first row, then its second, and so on."""
    keys = list(table.filter(["region", "condition", "reference"]))
    rank = table.groupby(keys, sort=False, dropna=False, observed=True).cumcount() if keys else np.arange(len(table))
    return np.argsort(np.argsort(np.asarray(rank), kind="stable"))


def texts(column: pd.Series) -> list[str]:
    def text(cell: Any) -> str:
        if not isinstance(cell, float):
            return str(cell)
        if cell == 0 and column.name in ("p_adjusted", "held_out_p"):
            return "< 1e-300"
        return f"{cell:.0f}" if 1e3 <= abs(cell) < 1e9 else f"{cell:.3g}"

    codes, values = pd.factorize(column)
    words = [*map(text, values.tolist()), "not tested" if column.name == "p_adjusted" else ""]
    return [words[code] for code in codes.tolist()]
