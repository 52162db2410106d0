"""The unit of a user's outlines. QuPath draws in pixels of an image, and does not say so in its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata
from regionwise.io.images import tissue_slides
from regionwise.io.notes import image_transform
from regionwise.io.transformations import transformed

_MARGIN = 0.25  # of the spots' extent: how far beyond them people draw
_OVERSIZED = 3  # times the spots' extent


def spots_within(shapes: Sequence[Any], adata: AnnData, path: Path, *, in_pixels: bool) -> tuple[list[Array], bool]:
    """The spots that each shape holds, and whether the shapes were taken to be in the image's pixels.

    `in_pixels` is for a file that is known to be. Any other is in the unit in which it lies on the tissue.
    """
    import shapely  # only a user's own outlines need it

    xy, matrix = np.asarray(adata.obsm[Key.spatial], np.float64)[:, :2], image_transform(adata)
    boxes = shapely.bounds(shapes).reshape(-1, 2, 2)
    readings = {False: xy} if matrix is None else {False: xy, True: transformed(xy, matrix)}
    order = sorted(readings, key=lambda pixels: (not (pixels and in_pixels), not _lie_on(boxes, readings[pixels])))
    shapely.prepare(shapes)
    objections = []
    for pixels in order:
        held = [_held(shape, box, readings[pixels]) for shape, box in zip(shapes, boxes, strict=True)]
        sizes = np.array(list(map(len, held)))
        if not sizes.any():
            objections.append("no outline holds a spot")
        elif not (pixels and in_pixels) and _are_oversized(boxes, sizes, readings[pixels]):
            objections.append("the outlines are far larger than the tissue")
        elif matrix is None and (unit := _fitting_unit(boxes, xy, adata)):
            objections.append(f"the outlines would fit the tissue if they were in {unit}")
        else:
            return held, pixels
    wanted = "the spots' own coordinates" + ("" if matrix is None else ", or in pixels of the instrument's image")
    raise InputError(
        f"{path} seems to be in another unit, or of another slide: {objections[0]}. It spans {_span(boxes)}, "
        f"and the spots {_span(xy)}; give outlines in {wanted}"
    )


def _held(shape: Any, box: Array, points: Array) -> Array:
    import shapely

    near = np.flatnonzero((points[:, 0] >= box[0, 0]) & (points[:, 0] <= box[1, 0]))
    return near[shapely.intersects_xy(shape, points[near])]


def _box(points: Array) -> Array:
    flat = points.reshape(-1, 2)
    return np.array([np.nanmin(flat, axis=0), np.nanmax(flat, axis=0)])


def _sides(points: Array) -> Array:
    return np.ptp(_box(points), axis=0)


def _lie_on(boxes: Array, points: Array) -> bool:
    (low, high), (first, last), margin = _box(boxes), _box(points), _MARGIN * _sides(points).max()
    return bool((low >= first - margin).all() and (high <= last + margin).all())


def _are_oversized(boxes: Array, sizes: Array, points: Array) -> bool:
    """Generous outlines still divide the spots, and of a whole slide's outlines, those on this piece fit it."""
    sides = _sides(points)
    is_large = (_sides(boxes) > _OVERSIZED * sides).all() and _sides(boxes[sizes > 0]).prod() > 2 * sides.prod()
    return bool(is_large and (sizes.min() == 0 or sizes.max() == len(points)))


def _fitting_unit(boxes: Array, xy: Array, adata: AnnData) -> str | None:
    """Another unit that this sample knows, in which the outlines frame the tissue, if they do not as they are."""
    scales = {"micrometres": metadata(adata).get("microns_per_unit")}
    for slide in tissue_slides(adata.uns).values():
        for size in ("hires", "lowres"):
            scales[f"pixels of the {size} image"] = slide["scalefactors"].get(f"tissue_{size}_scalef")
    if _overlap(_box(boxes), _box(xy)) > 0.5:
        return None
    return next(
        (unit for unit, scale in scales.items() if scale and _overlap(_box(boxes) / scale, _box(xy)) > 0.7), None
    )


def _overlap(one: Array, other: Array) -> float:
    """Intersection over union."""
    shared = (np.minimum(one[1], other[1]) - np.maximum(one[0], other[0])).clip(0).prod()
    return float(shared / max(_sides(one).prod() + _sides(other).prod() - shared, 1e-300))


def _span(points: Array) -> str:
    (left, top), (right, bottom) = _box(points)
    return f"x {left:.6g} to {right:.6g} and y {top:.6g} to {bottom:.6g}"
