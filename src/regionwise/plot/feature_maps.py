"""Chosen genes before and after denoising, or ion images."""

from collections.abc import Sequence

import numpy as np
from anndata import AnnData
from matplotlib.figure import Figure

from regionwise.annotate.markers import no_markers
from regionwise.api import state
from regionwise.api.findings import Findings
from regionwise.api.results import outlines_of, shown_features
from regionwise.arrays import group_sums
from regionwise.errors import InputError, examples
from regionwise.io.geojson import Outlines
from regionwise.plot.maps import UNITS, displayed, draw_outlines, height_for, orient, scale_bar, value_limits, value_map
from regionwise.plot.style import panels, public
from regionwise.spatial.tiles import centres, pitch, tiles

_MAX_MARKERS = 6
_TILES = 100_000


def draw(findings: Findings) -> Figure:
    return _maps(findings.shown, findings.outlines, findings.adata)


@public
def features(adata: AnnData, names: str | float | Sequence[str | float]) -> Figure:
    """Maps of genes or ions as measured and, if the data have them, as denoised. An m/z finds the nearest ion."""
    state.require_preprocessed(adata)
    shown = shown_features(adata, no_markers(), [str(name) for name in np.atleast_1d(np.array(names, dtype=object))])
    if len(shown.uns["absent"]):
        raise InputError(f"unknown features: {examples(shown.uns['absent'])}")
    return _maps(shown, outlines_of(adata) if "region" in adata.obs else {}, adata)


def _maps(adata: AnnData, borders: Outlines, sample: AnnData) -> Figure:
    """The chosen features or, with none chosen, the best marker of each of the largest regions."""
    is_counts, scale, y_up = state.is_counts(sample), state.scale_of(sample), state.is_y_up(sample)
    roles = adata.var["role"].astype(str)
    drawn = list(roles.index[roles == "chosen"]) or list(roles.drop_duplicates().index[:_MAX_MARKERS])
    layers = {"measured": adata.X} | ({"denoised": adata.layers["denoised"]} if "denoised" in adata.layers else {})
    xy = adata.obsm["spatial"]
    if len(xy) > 4 * _TILES:  # the logarithm of one shallow bin shows little
        tile = tiles(xy, np.sqrt(len(xy) / _TILES) * pitch(xy))
        xy, sizes = centres(xy, tile), np.bincount(tile)[:, None]
        layers = {name: group_sums(values, tile, len(sizes)) / sizes for name, values in layers.items()}
    figure, axes = panels(len(drawn) * len(layers), 4, 3.3, height_for(xy, 2.4), right=0.75)
    for feature in drawn:
        maps = {name: values[:, adata.var_names.get_loc(feature)] for name, values in layers.items()}
        maps = {name: displayed(values, is_counts) for name, values in maps.items()}
        limits = value_limits(*maps.values())
        for name, values in maps.items():
            ax = axes.pop(0)
            value_map(ax, xy, values, UNITS[is_counts], limits)
            draw_outlines(ax, borders)
            orient(ax, y_up)
            scale_bar(ax, scale)
            name = name if is_counts else name.replace("denoised", "median-filtered")
            role = "" if roles[feature] == "chosen" else f"\n({roles[feature]})"
            ax.set_title(f"{feature}, {name}{role}" if len(layers) > 1 else f"{feature}{role}")
    if len(adata.uns["absent"]):
        figure.suptitle(f"Not in this sample after QC: {', '.join(adata.uns['absent'])}", fontsize=9)
    return figure
