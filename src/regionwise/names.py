"""Names that are part of the stored results."""

from collections.abc import Iterable
from typing import Any

FORMAT_VERSION = 1

ISOLATED = "isolated"
FILTERED = "filtered"
NO_LABEL = "no label"


def region_order(names: Iterable[str]) -> list[str]:
    """The distinct names: numbered regions first, then isolated, then filtered."""
    return sorted(set(names), key=lambda name: (name == FILTERED, name == ISOLATED, len(name), name))


def category_order(column: str, names: Iterable[str]) -> list[str]:
    """The order in which a column's values get their colours, in figures and in the report alike."""
    return sorted(set(names), key=lambda name: (name == NO_LABEL, name)) if column == "label" else region_order(names)


def set_aside(obs: Any, names: Iterable[str]) -> Any:
    """Free these names of columns: `region` becomes `input_region`."""
    for name in names:
        if name in obs:
            obs = set_aside(obs, [f"input_{name}"]).rename(columns={name: f"input_{name}"})
    return obs
