"""The data behind the interactive map, packed small: 16 bits a coordinate and 8 bits a value."""

import base64
import io
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from anndata import AnnData
from PIL import Image

from regionwise.arrays import Array, group_sums
from regionwise.names import FILTERED, category_order, region_order
from regionwise.palette import colours
from regionwise.plot.maps import UNITS, TissueImage, disc_width, displayed, places, value_limits
from regionwise.spatial.neighbours import Lattice, find_lattice
from regionwise.spatial.tiles import centres, pitch, tiles

_MAX_SPOTS, _MOST_TILES = 1_000_000, 500_000
_MAX_NAMED_SPOTS = 50_000
_MAX_VALUES = 16_000_000  # over all layers
_MAX_IMAGE_SIDE = 2_000


def map_data(regions: pd.DataFrame, shown: AnnData, image: TissueImage | None, is_counts: bool) -> dict[str, Any]:
    """The rows of `shown` are the kept rows of `regions`, in order."""
    spots = regions[regions["region"] != FILTERED]
    xy, features = places(spots), {"measured": shown.X, **shown.layers}
    lattice, side = find_lattice(xy), int(np.ceil(np.sqrt(len(xy) / _MOST_TILES))) if len(xy) > _MAX_SPOTS else 1
    if side > 1:
        lattice = Lattice("square", side * (lattice.spacing if lattice.kind == "square" else pitch(xy)))
        tile = tiles(xy, lattice.spacing)
        sizes, chosen = np.bincount(tile), np.zeros(tile.max() + 1, int)
        chosen[tile] = np.arange(len(tile))
        features = {name: group_sums(values, tile, len(sizes)) / sizes[:, None] for name, values in features.items()}
        spots, corner = spots.iloc[chosen], xy.min(axis=0)
        xy = corner + (np.floor((centres(xy, tile) - corner) / lattice.spacing + 0.013) + 0.5) * lattice.spacing
    low = xy.min(axis=0)
    step = (np.ptp(xy, axis=0).max() or 1) / 65535
    layers = [_categories("Regions", spots["region"], region_order(spots["region"]))]
    if "confidence" in spots:
        layers.append(_scale("Confidence", "", {"measured": spots["confidence"].to_numpy()}, (0, 1)))
        layers.append(
            _categories(
                "Likely mixtures",
                spots["boundary"].map({True: "boundary", False: "interior"}),
                ["interior", "boundary"],
            )
        )
    if "label" in spots:
        labels = spots["label"].replace("", "no label")
        layers.append(_categories("Supplied labels", labels, category_order("label", labels.unique())))
    for j, (feature, role) in enumerate(shown.var["role"][: max(1, _MAX_VALUES // (2 * len(xy)))].items()):
        maps = {name: displayed(values[:, j], is_counts) for name, values in features.items()}
        layers.append(
            _scale(
                f"{'' if is_counts else 'm/z '}{feature} ({role})", UNITS[is_counts], maps, value_limits(*maps.values())
            )
        )
    return {
        "xy": _packed(np.round((xy - low) / step), "<u2"),
        "origin": low.tolist(),
        "step": step,
        "spacing": disc_width(lattice),
        "square": lattice.kind == "square" and (side > 1 or not is_counts),
        "tile_side": side,
        "ids": spots["spot"].tolist() if len(xy) <= _MAX_NAMED_SPOTS else None,
        "layers": layers,
        "ramp": [mpl.colors.to_hex(colour) for colour in mpl.colormaps["viridis"](np.arange(256))],
        "image": image
        and {"source": jpeg(image.pixels), "size": [side / image.scale for side in image.pixels.shape[1::-1]]},
    }


def _categories(title: str, values: pd.Series, names: list[str]) -> dict[str, Any]:
    codes = pd.Categorical(values, categories=names).codes
    wide = len(names) > 256
    return {
        "title": title,
        "names": names,
        "colours": list(colours(names).values()),
        "wide": wide,
        "measured": _packed(codes, "<u2" if wide else "u1"),
    }


def _scale(title: str, unit: str, versions: dict[str, Array], limits: tuple[float, float]) -> dict[str, Any]:
    packed = {name: _packed(np.round(np.interp(values, limits, (0, 255))), "u1") for name, values in versions.items()}
    return {"title": title, "unit": unit, "limits": limits, **packed}


def _packed(values: Array, dtype: str) -> str:
    return base64.b64encode(values.astype(dtype).tobytes()).decode()


def jpeg(pixels: Array, side: int = _MAX_IMAGE_SIDE) -> str:
    """A data address. scanpy stores images as floats from 0 to 1."""
    picture = Image.fromarray((pixels * 255 if pixels.dtype.kind == "f" else pixels).astype(np.uint8)).convert("RGB")
    picture.thumbnail((side, side))
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()
