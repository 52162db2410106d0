"""What the page's map draws: the locations themselves or, on a very large slide, tiles of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from anndata import AnnData
from PIL import Image

from regionwise.core.arrays import Array, group_sums
from regionwise.core.keys import Key
from regionwise.io.images import TissueImage
from regionwise.modalities import SPECTRA
from regionwise.plot.maps import bounds, disc_width
from regionwise.plot.mosaic import side_by_side
from regionwise.report.packing import Pack, image_address
from regionwise.spatial.neighbours import Lattice, find_lattice
from regionwise.spatial.tiles import EDGE_OFFSET, pitch, tiles
from regionwise.stored.sample import is_y_up, modality_of, samples_of, scale_of

_MOST_PLACES, _MOST_TILES = 1_200_000, 500_000
_MAX_IMAGE_SIDE = 2_000


@dataclass(frozen=True)
class Places:
    xy: Array
    lattice: Lattice
    captions: list[dict[str, Any]]  # of the samples of a joint run
    chosen: Array  # for each place, a location that stands for it
    tile: Array | None = None  # of each location
    corner: Array | None = None  # of the grid of tiles

    @classmethod
    def of(cls, adata: AnnData) -> "Places":
        xy = np.asarray(adata.obsm[Key.spatial], np.float64) * (1, _y_sign(adata))
        xy, captions = (xy, []) if samples_of(adata) is None else side_by_side(adata)
        lattice = find_lattice(xy)
        if len(xy) <= _MOST_PLACES:
            return cls(xy, lattice, captions, np.arange(len(xy)))
        side = np.ceil(np.sqrt(len(xy) / _MOST_TILES)) * (lattice.spacing if lattice.kind == "square" else pitch(xy))
        tile, corner = tiles(xy, side), bounds(xy)[0] - EDGE_OFFSET * side
        chosen = np.zeros(tile.max() + 1, int)
        chosen[tile] = np.arange(len(tile))
        middles = corner + (np.floor((xy[chosen] - corner) / side) + 0.5) * side
        return cls(middles, Lattice("square", float(side)), captions, chosen, tile, corner)

    def means(self, values: Array) -> Array:
        """`values` are locations x anything."""
        if self.tile is None:
            return values
        return group_sums(values, self.tile, len(self.xy)) / np.bincount(self.tile)[:, None]

    def packed(self, adata: AnnData, pack: Pack) -> dict[str, Any]:
        low, high = bounds(self.xy)
        step, image = ((high - low).max() or 1) / 65535, TissueImage.from_uns(adata.uns)
        about: dict[str, Any] = {
            "xy": pack.whole(np.round((self.xy - low) / step).T),
            "n": len(self.xy),
            "origin": low.tolist(),
            "extent": (high - low).tolist(),
            "step": step,
            "y_sign": _y_sign(adata),
            "spacing": disc_width(self.lattice),
            "square": self.lattice.kind == "square" and (self.tile is not None or modality_of(adata) is SPECTRA),
            "microns": scale_of(adata),
            "captions": self.captions,
            "image": image and _tissue(image),
        }
        if self.tile is not None:
            tiled = {"corner": np.asarray(self.corner).tolist(), "sizes": pack.whole(np.bincount(self.tile))}
            return about | {"tiles": tiled, "key": pack.digest([about["xy"]], about["origin"], step)}
        ids = (
            adata.obs["sample"].astype(str) + ": " + adata.obs["spot"].astype(str) if self.captions else adata.obs_names
        )
        about["ids"] = pack.json(ids.tolist())
        return about | {"key": pack.digest([about["xy"], about["ids"]], about["origin"], step)}


def _y_sign(adata: AnnData) -> int:
    """On the page y runs down, so it is negated where the instrument's maker draws it upwards."""
    return -1 if is_y_up(adata) else 1


def _tissue(image: TissueImage) -> dict[str, Any]:
    """scanpy stores images as floats from 0 to 1."""
    pixels = (image.pixels * 255 if image.pixels.dtype.kind == "f" else image.pixels).astype(np.uint8)
    source = image_address(Image.fromarray(pixels), _MAX_IMAGE_SIDE)
    return {"source": source, "size": [side / image.scale for side in pixels.shape[1::-1]]}
