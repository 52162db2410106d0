"""Values at their places on the tissue, with true proportions. y points down, as in an image, unless oriented."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from regionwise.core.arrays import Array
from regionwise.core.names import region_order
from regionwise.core.palette import colours
from regionwise.io.geojson import Outlines
from regionwise.io.images import TissueImage
from regionwise.plot.style import StyledFigure
from regionwise.spatial.neighbours import Lattice, find_lattice

_SHADES = 48
_MAX_DISCS = 30_000
_MAX_RASTER_SIDE = 700


def paint(ax: Axes, xy: Array, values: Array, colour: Callable[[Array], Array], size: float = 0.95) -> None:
    """Draw a disc of `size` spacings at each location, or pixels where locations form an image or are very many.

    A pixel takes the mean of its locations' values, or one of them if they are whole numbers, which stand for classes.
    """
    if not (known := np.isfinite(xy).all(axis=1)).all():
        xy, values = xy[known], values[known]
    lattice, (low, high) = find_lattice(xy), bounds(xy)
    steps = (xy[:: 1 + len(xy) // _MAX_DISCS] - low) / lattice.spacing
    is_image = len(xy) > 1_000 and np.allclose(steps, np.round(steps), atol=0.01)
    if is_image or len(xy) > _MAX_DISCS:
        cell = lattice.spacing * (1 if is_image else 5 if lattice.kind == "scattered" else 1.5)
        cell *= np.ceil((high - low).max() / cell / _MAX_RASTER_SIDE) or 1
        raster = _raster(xy, values, colour, low - lattice.spacing / 2, cell)
        left, top = low - lattice.spacing / 2
        extent = (left, left + raster.shape[1] * cell, top + raster.shape[0] * cell, top)
        ax.imshow(raster, extent=extent, interpolation="nearest")
    else:
        width = size * disc_width(lattice)
        place: Any = {"units": "xy", "offsets": xy, "offset_transform": ax.transData}
        ax.add_collection(EllipseCollection(width, width, 0, facecolors=colour(values), rasterized=True, **place))
    frame(ax, np.array([low, high]), lattice.spacing)


def disc_width(lattice: Lattice) -> float:
    """Scattered cells have more room than the way to their nearest neighbour."""
    return lattice.spacing * (1.5 if lattice.kind == "scattered" else 1)


def _raster(xy: Array, values: Array, colour: Callable[[Array], Array], corner: Array, cell: float) -> Array:
    column, row = (((xy[:, axis] - corner[axis]) / cell).astype(np.int32) for axis in (0, 1))
    shape = row.max() + 1, column.max() + 1
    pixel, shown = row * shape[1] + column, np.zeros(shape[0] * shape[1], values.dtype)
    if values.dtype.kind == "f":
        known = np.isfinite(values)
        with np.errstate(invalid="ignore"):
            shown = np.bincount(pixel, np.where(known, values, 0), len(shown)) / np.bincount(pixel, known, len(shown))
    else:
        shown[pixel] = values
    raster = colour(shown).astype(np.float32)
    raster[:, 3] = np.bincount(pixel, minlength=len(shown)) > 0
    return raster.reshape(*shape, 4)


def bounds(xy: Array) -> tuple[Array, Array]:
    """The lowest and highest x and y. numpy is ten times slower at this along the first axis."""
    return np.array([np.nanmin(axis) for axis in xy.T]), np.array([np.nanmax(axis) for axis in xy.T])


def orient(ax: Axes, y_up: bool) -> None:
    """Turn a finished map the way its instrument's maker shows it. The scale bar comes after."""
    ax.yaxis.set_inverted(not y_up)


def scale_bar(ax: Axes, microns_per_unit: float | None) -> None:
    """Below the map, of a round length. Without a known scale there is none."""
    if not microns_per_unit:
        return
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    most = (right - left) * microns_per_unit / 4
    length = max(n for n in np.array([1, 2, 5]) * 10 ** np.floor(np.log10(most)) if n <= most)
    gap = np.copysign(0.04 * max(right - left, abs(bottom - top)), bottom - top)
    end = left + length / microns_per_unit
    ax.add_collection(LineCollection([[(left, bottom + gap), (end, bottom + gap)]], colors="black"), autolim=False)
    ax.text(
        end, bottom + gap, f" {length / 1000:g} mm" if length >= 1000 else f" {length:g} µm", va="center", fontsize=8
    )
    ax.set_ylim(bottom + 1.5 * gap, top)


def frame(ax: Axes, xy: Array, margin: float | None = None) -> None:
    low, high = bounds(xy)
    margin = margin or find_lattice(xy[np.isfinite(xy).all(axis=1)]).spacing
    ax.set(xlim=(low[0] - margin, high[0] + margin), ylim=(high[1] + margin, low[1] - margin), aspect="equal")
    ax.set_axis_off()


def category_map(
    ax: Axes,
    xy: Array,
    names: Sequence[str] | pd.Series,
    *,
    legend: bool = True,
    size: float = 0.95,
    palette: Mapping[str, str] | None = None,
) -> None:
    codes, distinct = pd.factorize(pd.Series(names), use_na_sentinel=False)
    texts = list(map(str, distinct))
    palette = palette or colours(region_order(texts))
    paint(ax, xy, codes, to_rgba_array([palette.get(text, "white") for text in texts]).__getitem__, size)
    if legend:
        sizes = dict(zip(texts, np.bincount(codes), strict=True))
        category_legend(ax, {f"{name} ({sizes[name]:,})": colour for name, colour in palette.items() if name in sizes})


def category_legend(ax: Axes, palette: Mapping[str, str]) -> None:
    keys = [Line2D([], [], marker="o", linestyle="", color=colour) for colour in palette.values()]
    ax.legend(
        keys,
        list(palette),
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        handletextpad=0.1,
        ncols=(columns := 1 + len(keys) // 18),
    )
    # Long names widen the figure, which would otherwise squeeze the map.
    if isinstance(figure := ax.figure, StyledFigure):
        longer = columns * (0.3 + 0.065 * max(map(len, palette), default=0)) - 1.3
        figure.set_figwidth(figure.get_figwidth() + max(longer, 0))


def value_map(
    ax: Axes, xy: Array, values: Array, label: str | None = "", limits: tuple[float, float] | None = None
) -> None:
    """Missing values are black. A label of None leaves out the colour bar."""
    scale = ScalarMappable(
        Normalize(*(limits or value_limits(values))), mpl.colormaps["viridis"].with_extremes(bad="black")
    )
    paint(ax, xy, np.asarray(values, float), lambda shown: np.asarray(scale.to_rgba(np.ma.masked_invalid(shown))))
    if label is not None:
        _colour_bar(ax, scale, label)


def _colour_bar(ax: Axes, scale: ScalarMappable, label: str) -> None:
    """matplotlib's own is a second set of axes, which costs more to draw than the map."""
    low, high = cast(tuple[float, float], scale.get_clim())
    place: Any = {"transform": ax.transAxes, "clip_on": False}
    heights = np.linspace(0.1, 0.9, _SHADES + 1)
    shades = [[(1.02, y), (1.06, y), (1.06, 0.9), (1.02, 0.9)] for y in heights[:-1]]
    colours = scale.get_cmap()(np.linspace(0, 1, _SHADES))
    ax.add_collection(PolyCollection(shades, facecolors=colours, linewidths=0, **place), autolim=False)
    ticks = [tick for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= tick <= high]
    for tick in ticks:
        ax.text(1.06, 0.1 + 0.8 * (tick - low) / (high - low), f" {tick:.4g}", va="center", fontsize=8, **place)
    gap = 10 + 5 * max(len(f"{tick:.4g}") for tick in ticks)
    beyond = offset_copy(ax.transAxes, ax.get_figure(root=True), gap, units="points")
    ax.text(1.06, 0.5, label, rotation=90, va="center", fontsize=8, transform=beyond)


def value_limits(*values: Array) -> tuple[float, float]:
    """A range that a few extreme spots cannot flatten."""
    joined = np.concatenate([np.ravel(part) for part in values])
    joined = joined[np.isfinite(joined)]
    low, high, top = np.percentile(joined, [0.5, 99.5, 100]) if joined.size else (0, 1, 1)
    return float(low), float(high if high > low else top if top > low else low + 1)


def draw_image(ax: Axes, image: TissueImage) -> None:
    """Put the image behind what the axes hold, in grey, so that coloured outlines show on any stain."""
    view = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    height, width = np.array(image.pixels.shape[:2]) / image.scale
    ax.imshow(image.pixels[..., :3].mean(axis=2), cmap="gray", extent=(0, width, height, 0), zorder=-1)
    ax.set(**view)


def draw_outlines(ax: Axes, outlines: Outlines, palette: Mapping[str, str] | None = None) -> None:
    for region, polygons in outlines.items():
        rings = [ring for polygon in polygons for ring in polygon]
        thin = 0.4 if len(rings) > 100 else 1  # many small rings would hide what they outline
        style: Any = (
            {"colors": palette[region], "linewidths": 1.5 * thin}
            if palette
            else {"colors": "black", "linewidths": 0.6 * thin}
        )
        ax.add_collection(LineCollection(rings, rasterized=len(rings) > 500, **style), autolim=False)
        if rings:  # they reach further from loose cells than the frame does
            low, high = bounds(np.vstack([*rings, np.transpose([ax.get_xlim(), ax.get_ylim()])]))
            ax.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))


def height_for(xy: Array, width: float) -> float:
    """The height of a panel whose map is `width` wide, with room for a title."""
    across, down = np.ptp(bounds(xy), axis=0)
    return 0.6 + width * float(np.clip(down / (across or 1), 0.4, 1.1))


def places(table: pd.DataFrame) -> Array:
    return table[["x", "y"]].to_numpy(np.float64)
