"""Region outlines as GeoJSON, with the properties that QuPath reads as annotations."""

import gzip
import json
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from regionwise.arrays import Array
from regionwise.errors import InputError
from regionwise.palette import colours

Outlines = Mapping[str, list[list[Array]]]


def write_outlines(outlines: Outlines, path: str | PathLike[str]) -> None:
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
            },
        }
        for region, polygons in outlines.items()
        if polygons
    ]
    collection = {"type": "FeatureCollection", "features": features}
    Path(path).write_text(json.dumps(collection, separators=(",", ":")), encoding="utf-8")


def _class_name(region: str) -> str:
    return f"Region {region}" if region.isdigit() else region


def regions_at(path: Path, points: Array) -> Array:
    """The class, or else the name, of the smallest annotation that holds each point; None outside them all."""
    import shapely  # only a user's own outlines need it

    try:
        content = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
        features = content if isinstance(content, list) else content.get("features", [content])
        areas = [
            (shapely.make_valid(shapely.geometry.shape(feature["geometry"])), feature.get("properties") or {})
            for feature in features
            if (feature.get("geometry") or {}).get("type") in ("Polygon", "MultiPolygon")
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError, shapely.errors.ShapelyError) as error:
        raise InputError(f"{path} is not GeoJSON: {error}") from None
    names = np.full(len(points), None)
    annotations = [(shape, about) for shape, about in areas if about.get("objectType", "annotation") == "annotation"]
    named = [(shape, _name(about) or f"Area {i}") for i, (shape, about) in enumerate(annotations or areas, start=1)]
    for shape, name in sorted(named, key=lambda area: -area[0].area):
        shapely.prepare(shape)
        names[shapely.intersects_xy(shape, points)] = name
    if not any(names):
        raise InputError(f"no outline of {path} holds a spot; they must be in the spots' own coordinates")
    return names


def _name(properties: dict[str, Any]) -> str:
    kind, name = properties.get("classification") or {}, str(properties.get("name") or "")
    kind = kind if isinstance(kind, str) else str(kind.get("name") or ": ".join(kind.get("names", ())))
    return name if name and re.fullmatch(r"(Region \d+)?", kind) else kind
