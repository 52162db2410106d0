"""Chosen genes before and after denoising, or ion images."""

from collections.abc import Sequence

import numpy as np
from anndata import AnnData
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.analyses.shown import outlines_of, shown_features
from regionwise.annotate.markers import no_markers
from regionwise.core.arrays import group_sums
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.io.geojson import Outlines
from regionwise.plot.maps import draw_outlines, height_for, orient, scale_bar, value_limits, value_map
from regionwise.plot.style import panels, public
from regionwise.spatial.tiles import centres, pitch, tiles
from regionwise.stored.sample import is_y_up, modality_of, require_preprocessed, scale_of

_MAX_MARKERS = 6
_TILES = 100_000


def draw(findings: Findings) -> Figure:
    return _maps(findings.shown, findings.outlines, findings.adata)


@public
def features(adata: AnnData, names: str | float | Sequence[str | float]) -> Figure:
    """Map genes or ions as measured and, if the data have them, as denoised.

    Parameters
    ----------
    adata
        A preprocessed sample.
    names
        Genes by any of their names, or m/z values, each of which finds the nearest ion.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.features(adata, adata.var_names[:2])
    """
    require_preprocessed(adata)
    shown = shown_features(adata, no_markers(), [str(name) for name in np.atleast_1d(np.array(names, dtype=object))])
    if len(shown.uns["absent"]):
        raise InputError(f"unknown features: {examples(shown.uns['absent'])}")
    return _maps(shown, outlines_of(adata) if "region" in adata.obs else {}, adata)


def _maps(adata: AnnData, borders: Outlines, sample: AnnData) -> Figure:
    """The chosen features or, with none chosen, the best marker of each of the largest regions."""
    modality, scale, y_up = modality_of(sample), scale_of(sample), is_y_up(sample)
    roles = adata.var["role"].astype(str)
    drawn = list(roles.index[roles == "chosen"]) or list(roles.drop_duplicates().index[:_MAX_MARKERS])
    layers = {"measured": adata.X} | (
        {modality.denoised: adata.layers["denoised"]} if "denoised" in adata.layers else {}
    )
    xy = adata.obsm[Key.spatial]
    if len(xy) > 4 * _TILES:  # the logarithm of one shallow bin shows little
        tile = tiles(xy, np.sqrt(len(xy) / _TILES) * pitch(xy))
        xy, sizes = centres(xy, tile), np.bincount(tile)[:, None]
        layers = {name: group_sums(values, tile, len(sizes)) / sizes for name, values in layers.items()}
    figure, axes = panels(len(drawn) * len(layers), 4, 3.3, height_for(xy, 2.4))
    for feature in drawn:
        maps = {name: values[:, adata.var_names.get_loc(feature)] for name, values in layers.items()}
        maps = {name: modality.displayed(values) for name, values in maps.items()}
        limits = value_limits(*maps.values())
        for name, values in maps.items():
            ax = axes.pop(0)
            value_map(ax, xy, values, modality.value_unit, limits)
            draw_outlines(ax, borders)
            orient(ax, y_up)
            scale_bar(ax, scale)
            role = "" if roles[feature] == "chosen" else f"\n({roles[feature]})"
            ax.set_title(f"{feature}, {name}{role}" if len(layers) > 1 else f"{feature}{role}")
    if len(adata.uns["absent"]):
        figure.suptitle(f"Not in this sample after QC: {', '.join(adata.uns['absent'])}", fontsize=9)
    return figure
