"""Region outlines as GeoJSON, with the properties that QuPath reads as annotations."""

import json
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.palette import colours
from regionwise.io.locate import unpacked
from regionwise.io.outline_units import spots_within
from regionwise.io.transformations import transformed

Outlines = Mapping[str, list[list[Array]]]
_PIXELS = "image pixels"
_QUPATH_ID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|PathAnnotationObject")


def write_outlines(outlines: Outlines, path: str | PathLike[str], to_image: Array | None = None) -> None:
    """In the spots' coordinates or, given the matrix that takes those there, in pixels of the instrument's image."""
    if to_image is not None:
        outlines = {
            region: [[transformed(ring, to_image) for ring in polygon] for polygon in polygons]
            for region, polygons in outlines.items()
        }
    rings = [ring for polygons in outlines.values() for polygon in polygons for ring in polygon]
    decimals = 9 - int(np.log10(np.ptp(np.vstack(rings), axis=0).max())) if rings else 0  # whatever the unit
    palette = colours(outlines)
    features = [
        {
            "type": "Feature",
            "geometry": {
                "type": "MultiPolygon",
                "coordinates": [[np.round(ring, decimals).tolist() for ring in polygon] for polygon in polygons],
            },
            "properties": {
                "objectType": "annotation",
                "name": region,
                "classification": {"name": _class_name(region), "color": list(bytes.fromhex(palette[region][1:]))},
                "metadata": {"region": region},  # QuPath keeps it, so it tells later what the user has changed
            },
        }
        for region, polygons in outlines.items()
        if polygons
    ]
    collection = {"type": "FeatureCollection", "features": features} | ({} if to_image is None else {"unit": _PIXELS})
    Path(path).write_text(json.dumps(collection, separators=(",", ":")), encoding="utf-8")


def _class_name(region: str) -> str:
    return f"Region {region}" if region.isdigit() else region


def regions_at(path: Path, adata: AnnData) -> tuple[Array, bool]:
    """The class, or else the name, of the smallest annotation that holds each spot; None outside them all.

    Also whether the outlines were in pixels of the instrument's image.
    """
    import shapely  # only a user's own outlines need it

    with unpacked(path) as file:
        try:
            content = json.loads(file.read_bytes())
            content = {"features": content} if isinstance(content, list) else content
            areas = [
                area
                for area in content.get("features", [content])
                if (area.get("geometry") or {}).get("type") in ("Polygon", "MultiPolygon")
            ]
            areas = [area for area in areas if _about(area).get("objectType", "annotation") == "annotation"] or areas
            named = [
                (shapely.make_valid(shapely.geometry.shape(area["geometry"])), _name(_about(area)) or f"Area {i}")
                for i, area in enumerate(areas, start=1)
            ]
        except (OSError, ValueError, KeyError, TypeError, AttributeError, shapely.errors.ShapelyError) as error:
            raise InputError(f"{path} is not GeoJSON: {error}") from None
    if not (named := sorted((area for area in named if not area[0].is_empty), key=lambda area: -area[0].area)):
        raise InputError(f"{path} has no polygon")
    in_pixels = content.get("unit") == _PIXELS or any(_QUPATH_ID.fullmatch(str(area.get("id"))) for area in areas)
    held, in_pixels = spots_within([shape for shape, _ in named], adata, path, in_pixels=in_pixels)
    names = np.full(adata.n_obs, None)
    for spots, (_, name) in zip(held, named, strict=True):
        names[spots] = name
    return names, in_pixels


def _about(area: dict[str, Any]) -> dict[str, Any]:
    return area.get("properties") or {}


def _name(properties: dict[str, Any]) -> str:
    """Of an annotation of ours, the class or the name, whichever the user has changed."""
    kind, name = properties.get("classification") or {}, str(properties.get("name") or "")
    kind = kind if isinstance(kind, str) else str(kind.get("name") or ": ".join(kind.get("names", ())))
    number = re.fullmatch(r"Region (\d+)", kind)
    written = (properties.get("metadata") or {}).get("region")
    is_renamed = kind == _class_name(str(written)) if written else number and not name.isdigit()
    if name and (is_renamed or not kind):
        return name
    return number[1] if number else kind
