"""What a reader knows beside the values, and what it had to guess or leave out. The report repeats it."""

from typing import Any

from anndata import AnnData


def read_facts(adata: AnnData) -> dict[str, Any]:
    return adata.uns.setdefault("regionwise", {}).setdefault("read", {})


def note(adata: AnnData, text: str) -> None:
    read_facts(adata).setdefault("notes", []).append(text)


def describe_locations(adata: AnnData, unit: str | None = None, microns_per_unit: float | None = None) -> None:
    """What the locations are called, in the plural, and how long one unit of their coordinates is."""
    known = {"unit": unit, "microns_per_unit": microns_per_unit}
    adata.uns.setdefault("regionwise", {}).update({key: value for key, value in known.items() if value})
