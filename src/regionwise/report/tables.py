"""The tables of a page: which rows and columns it shows of each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from regionwise.report.packing import Pack

MOST_ROWS = 30_000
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
}
_MARKERS = "region feature log2_fold_change p_adjusted share_inside share_outside"


@dataclass(frozen=True)
class _View:
    columns: str
    rows: str = ""  # a condition on them


_VIEWS = {
    "region_tree": _View("region name spots pattern_z held_out_p agreement"),
    "markers": _View(_MARKERS, "marker"),
    "subregion_markers": _View(_MARKERS),
    "enrichment": _View(
        "region condition reference direction library term odds_ratio p_adjusted genes", "p_adjusted < 0.05"
    ),
    "spatial_features": _View("feature score p_adjusted pattern", "p_adjusted < 0.05"),
    "spatial_features_by_region": _View("region feature score p_adjusted pattern"),
    "border_features": _View("region neighbour feature kind log2_fold_change p_adjusted"),
    "ions": _View("feature parent_ion isotope charge ratio correlation pattern"),
    "identities": _View("feature putative_name formula adduct ppm_error isotope_fit decoy_rate"),
    "conditions": _View("region feature condition reference log2_fold_change p_adjusted test"),
    "composition_tests": _View("region condition reference share reference_share p_adjusted test"),
}


def packed_table(name: str, tables: Mapping[str, pd.DataFrame], is_counts: bool, pack: Pack) -> dict[str, Any]:
    """Every cell as text. A table with no view is shown whole."""
    table = tables[name].rename(columns={"parent": "parent_ion"} if name == "ions" else {})
    if view := _VIEWS.get(name):
        table = (table.query(view.rows) if view.rows and len(table) else table).filter(view.columns.split())
    total = len(table)
    if total > MOST_ROWS:
        groups = table.groupby("region" if "region" in table else lambda _: 0, sort=False)
        table = groups.head(MOST_ROWS // groups.ngroups)
    headings = _HEADINGS | {"feature": "Gene" if is_counts else "m/z"}
    columns = [
        {"key": key, "title": headings.get(key, key.replace("_", " ").capitalize()), "kind": _KINDS.get(key, "text")}
        for key in table
    ]
    cells = [_texts(column) for _, column in table.items()]
    return {"columns": columns, "cells": pack.json(cells), "shown": len(table), "total": total}


def _texts(column: pd.Series) -> list[str]:
    def text(cell: Any) -> str:
        if not isinstance(cell, float):
            return str(cell)
        if cell == 0 and column.name in ("p_adjusted", "held_out_p"):
            return "< 1e-300"
        return f"{cell:.0f}" if 1e3 <= abs(cell) < 1e9 else f"{cell:.3g}"

    codes, values = pd.factorize(column)
    texts = [*map(text, values.tolist()), ""]
    return [texts[code] for code in codes.tolist()]
