"""Names that are part of the stored results."""

from collections.abc import Iterable

FORMAT_VERSION = 1

ISOLATED = "isolated"
FILTERED = "filtered"


def region_order(names: Iterable[str]) -> list[str]:
    """The distinct names: numbered regions first, then isolated, then filtered."""
    return sorted(set(names), key=lambda name: (name == FILTERED, name == ISOLATED, len(name), name))
