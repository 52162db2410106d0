"""What a reader knows beside the values, and what it had to guess or leave out. The report repeats it."""

from typing import Any

from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.metadata import metadata, record, recorded


def record_reading(adata: AnnData, **entries: Any) -> None:
    record(adata, read=recorded(adata, "read") | entries)


def note(adata: AnnData, text: str) -> None:
    record_reading(adata, notes=[*recorded(adata, "read").get("notes", []), text])


def describe_locations(adata: AnnData, unit: str | None = None, microns_per_unit: float | None = None) -> None:
    """What the locations are called, in the plural, and how long one unit of their coordinates is."""
    known = {"unit": unit, "microns_per_unit": microns_per_unit}
    record(adata, **{key: value for key, value in known.items() if value})


def describe_axes(adata: AnnData, *, y_up: bool = False, to_image: Array | None = None) -> None:
    """Whether the maker draws y upwards, and the 2 x 3 matrix that takes x, y and 1 to pixels of the maker's image."""
    if y_up:
        record(adata, y_up=True)
    if to_image is not None:
        record(adata, to_image=to_image)


def forget_axes(adata: AnnData) -> None:
    """For coordinates that have been replaced."""
    for key in ("microns_per_unit", "y_up", "to_image"):
        metadata(adata).pop(key, None)


def image_transform(adata: AnnData) -> Array | None:
    return metadata(adata).get("to_image")
