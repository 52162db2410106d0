"""The picture of the tissue that a sample may hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from regionwise.core.arrays import Array
from regionwise.core.keys import Key


@dataclass(frozen=True)
class TissueImage:
    pixels: Array
    scale: float  # image pixels per unit of the coordinates

    @classmethod
    def from_uns(cls, uns: Mapping[str, Any]) -> "TissueImage | None":
        """The sharpest image that has a scale factor."""
        for slide in tissue_slides(uns).values():
            for name in ("hires", "lowres"):
                if name in slide["images"] and (scale := slide["scalefactors"].get(f"tissue_{name}_scalef")):
                    return cls(slide["images"][name], float(scale))
        return None


def tissue_slides(uns: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The entries of `uns["spatial"]` that hold a real image and its scale."""
    return {
        name: slide
        for name, slide in dict(uns.get(Key.spatial, {})).items()
        if isinstance(slide, dict) and slide.get("images") and "scalefactors" in slide
        if not slide.get("metadata", {}).get("blank")
    }
