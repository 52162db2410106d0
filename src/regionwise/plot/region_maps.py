"""The regions and their outlines, over the tissue image where there is one."""

from typing import cast

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.api.findings import Findings
from regionwise.api.results import outlines_of
from regionwise.api.state import is_y_up, scale_of
from regionwise.arrays import Array
from regionwise.errors import InputError, examples
from regionwise.io.geojson import Outlines
from regionwise.io.images import TissueImage
from regionwise.names import NO_LABEL, category_order, region_order
from regionwise.palette import colours
from regionwise.plot import maps
from regionwise.plot.style import panels, public

_TITLES = {"region": "Regions", "confidence": "Confidence", "label": "Supplied labels, unseen by the method"}


def draw(findings: Findings) -> Figure:
    table = findings.tables["regions"]  # it has the filtered spots too
    return _overview(table, maps.places(table), findings.outlines, findings.adata)


@public
def regions(adata: AnnData, color: str | None = None, *, ax: Axes | None = None) -> Figure:
    """The regions, their outlines on the tissue image, their confidence and any supplied labels.

    With `color`, a column of `obs`, or with `ax`, it draws one map: by default, of the regions.
    """
    xy, column = adata.obsm["spatial"], color or "region"
    if column not in adata.obs:
        raise InputError(f"the data have no column {column!r} (they have {examples(adata.obs, 8)})")
    if color is None and ax is None:
        return _overview(adata.obs, xy, outlines_of(adata), adata)
    ax = ax or panels(1, 1, 4.6, maps.height_for(xy, 3.6), right=0.8)[1][0]
    _column_map(ax, xy, adata.obs[column])
    maps.orient(ax, is_y_up(adata))
    maps.scale_bar(ax, scale_of(adata))
    return cast(Figure, ax.get_figure(root=True))


def _overview(spots: pd.DataFrame, xy: Array, outlines: Outlines, adata: AnnData) -> Figure:
    columns, image = [name for name in _TITLES if name in spots], TissueImage.from_uns(adata.uns)
    n = len(columns) + bool(image)
    figure, axes = panels(n, 2 if n == 4 else 3, 4.6, maps.height_for(xy, 3.6), right=0.8)
    if image:
        ax = axes.pop(1)
        maps.frame(ax, xy)
        maps.draw_image(ax, image)
        maps.draw_outlines(ax, outlines, colours(region_order(spots["region"].unique())))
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
        maps.category_map(ax, xy, texts, palette=colours(category_order(name, texts.unique())))
    ax.set_title(_TITLES.get(name, name))
