"""The regions and their outlines, over the tissue image where there is one."""

from typing import cast

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.analyses.shown import outlines_of
from regionwise.core.arrays import Array
from regionwise.core.errors import InputError, examples
from regionwise.core.names import NO_LABEL, category_order
from regionwise.core.palette import colours
from regionwise.io.geojson import Outlines
from regionwise.io.images import TissueImage
from regionwise.plot import maps
from regionwise.plot.mosaic import name_samples, side_by_side
from regionwise.plot.style import panels, public
from regionwise.stored.sample import is_y_up, scale_of

_TITLES = {"region": "Regions", "confidence": "Confidence", "label": "Supplied labels, unseen by the method"}


def draw(findings: Findings) -> Figure:
    if findings.is_joint:
        return regions(findings.adata)
    table = findings.tables["regions"]  # it has the filtered spots too
    return _overview(table, maps.places(table), findings.outlines, findings.adata)


@public
def regions(adata: AnnData, color: str | None = None, *, ax: Axes | None = None) -> Figure:
    """Map the regions, their outlines on the tissue image, their confidence and any supplied labels.

    Parameters
    ----------
    adata
        A sample with regions.
    color
        A column of `obs`, such as another set of regions, to draw alone.
    ax
        Axes in which to draw one map: by default, of the regions.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.regions(adata, color="subregion")
    """
    (xy, captions), column = side_by_side(adata), color or "region"
    if column not in adata.obs:
        raise InputError(f"the data have no column {column!r} (they have {examples(adata.obs, 8)})")
    if color is None and ax is None and not captions:
        return _overview(adata.obs, xy, outlines_of(adata), adata)
    ax = ax or panels(1, 1, 5.2 + 2 * bool(captions), maps.height_for(xy, 3.6 + 2 * bool(captions)))[1][0]
    _column_map(ax, xy, adata.obs[column])
    name_samples(ax, captions)
    maps.orient(ax, is_y_up(adata))
    maps.scale_bar(ax, scale_of(adata))
    return cast(Figure, ax.get_figure(root=True))


def _overview(spots: pd.DataFrame, xy: Array, outlines: Outlines, adata: AnnData) -> Figure:
    columns, image = [name for name in _TITLES if name in spots], TissueImage.from_uns(adata.uns)
    n = len(columns) + bool(image)
    figure, axes = panels(n, 2 if n == 4 else 3, 5.2, maps.height_for(xy, 3.6))
    if image:
        ax = axes.pop(1)
        maps.frame(ax, xy)
        maps.draw_image(ax, image)
        maps.draw_outlines(ax, outlines, colours(category_order(spots["region"])))
        maps.orient(ax, is_y_up(adata))
        maps.scale_bar(ax, scale_of(adata))
        ax.set_title("Outlines on the tissue image")
    for ax, column in zip(axes, columns, strict=True):
        _column_map(ax, xy, spots[column])
        maps.draw_outlines(ax, outlines if column == "region" else {})
        maps.orient(ax, is_y_up(adata))
        maps.scale_bar(ax, scale_of(adata))
    return figure


def _column_map(ax: Axes, xy: Array, values: pd.Series) -> None:
    name, known = str(values.name), values.notna().to_numpy()
    if pd.api.types.is_float_dtype(values):
        maps.value_map(ax, xy[known], values.to_numpy()[known], name, (0, 1) if name == "confidence" else None)
    else:
        codes, distinct = pd.factorize(values)
        texts = pd.Series(np.array([*(str(value) or NO_LABEL for value in distinct), NO_LABEL], object)[codes])
        maps.category_map(ax, xy, texts, palette=colours(category_order(values)))
    ax.set_title(_TITLES.get(name, name))
