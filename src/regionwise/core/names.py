"""Names that are part of the stored results."""

import re
from collections.abc import Iterable
from typing import Any

PROGRESS_LOG = "regionwise.progress"

ISOLATED = "isolated"
UNASSIGNED = "unassigned"
FILTERED = "filtered"
NO_REGION = (ISOLATED, UNASSIGNED, FILTERED)
NO_LABEL = "no label"
NO_MARKERS, UNNAMED = "No markers", "Unnamed"  # a region that was tested, and the only one of its sample


def region_order(names: Iterable[str]) -> list[str]:
    """The distinct names, with numbers in their order, and those that stand for no region last."""

    def key(name: str) -> tuple[int, list[str | int], str]:
        parts = re.split(r"([0-9]+)", name.casefold())
        last = NO_REGION.index(name) + 1 if name in NO_REGION else 0
        return last, [int(part) if i % 2 else part for i, part in enumerate(parts)], name

    return sorted(set(names), key=key)


def category_order(column: Any) -> list[str]:
    """The order in which a column's values get their colours. Regions keep theirs when they are renamed."""
    names = {str(value) or NO_LABEL for value in column.dropna().unique()}
    names |= {NO_LABEL} if column.isna().any() else set()
    if column.name == "label":
        return sorted(names, key=lambda name: (name == NO_LABEL, name))
    known = [str(name) for name in column.cat.categories if str(name) in names] if column.dtype == "category" else []
    return known + region_order(names.difference(known))


def set_aside(obs: Any, names: Iterable[str]) -> Any:
    """Free these names of columns: `region` becomes `input_region`."""
    for name in names:
        if name in obs:
            obs = set_aside(obs, [f"input_{name}"]).rename(columns={name: f"input_{name}"})
    return obs
