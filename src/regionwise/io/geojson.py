"""Region outlines as GeoJSON, with the properties that QuPath reads as annotations."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from regionwise.arrays import Array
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
                "classification": {"name": f"Region {region}", "color": list(bytes.fromhex(palette[region][1:]))},
            },
        }
        for region, polygons in outlines.items()
        if polygons
    ]
    collection = {"type": "FeatureCollection", "features": features}
    Path(path).write_text(json.dumps(collection, separators=(",", ":")), encoding="utf-8")


def read_outlines(path: str | PathLike[str]) -> Outlines:
    return {
        feature["properties"]["name"]: [list(map(np.array, polygon)) for polygon in feature["geometry"]["coordinates"]]
        for feature in json.loads(Path(path).read_text(encoding="utf-8"))["features"]
    }
