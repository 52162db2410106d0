"""What a reader knows beside the values, and what it had to guess or leave out. The report repeats it."""

from typing import Any

from anndata import AnnData

from regionwise.arrays import Array


def read_facts(adata: AnnData) -> dict[str, Any]:
    return adata.uns.setdefault("regionwise", {}).setdefault("read", {})


def note(adata: AnnData, text: str) -> None:
    read_facts(adata).setdefault("notes", []).append(text)


def describe_locations(adata: AnnData, unit: str | None = None, microns_per_unit: float | None = None) -> None:
    """What the locations are called, in the plural, and how long one unit of their coordinates is."""
    known = {"unit": unit, "microns_per_unit": microns_per_unit}
    adata.uns.setdefault("regionwise", {}).update({key: value for key, value in known.items() if value})


def describe_axes(adata: AnnData, *, y_up: bool = False, to_image: Array | None = None) -> None:
    """Whether the maker draws y upwards, and the 2 x 3 matrix that takes x, y and 1 to pixels of the maker's image."""
    facts = adata.uns.setdefault("regionwise", {})
    if y_up:
        facts["y_up"] = True
    if to_image is not None:
        facts["to_image"] = to_image


def forget_axes(adata: AnnData) -> None:
    """For coordinates that have been replaced."""
    for key in ("microns_per_unit", "y_up", "to_image"):
        adata.uns.get("regionwise", {}).pop(key, None)


def image_transform(adata: AnnData) -> Array | None:
    return adata.uns.get("regionwise", {}).get("to_image")
