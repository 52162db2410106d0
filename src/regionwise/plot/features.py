"""Chosen genes before and after denoising, or ion images."""

import anndata
from matplotlib.figure import Figure

from regionwise.io.geojson import read_outlines
from regionwise.plot.maps import UNITS, displayed, draw_outlines, height_for, value_limits, value_map
from regionwise.plot.style import panels

_MAX_MARKERS = 6


def draw(shown: str, outlines: str, is_counts: bool = True) -> Figure:
    """The chosen features or, with none chosen, the best marker of each of the largest regions."""
    adata, borders = anndata.read_h5ad(shown), read_outlines(outlines)
    roles = adata.var["role"].astype(str)
    features = list(roles.index[roles == "chosen"]) or list(roles.drop_duplicates().index[:_MAX_MARKERS])
    layers = {"measured": adata.X} | dict(adata.layers)
    figure, axes = panels(len(features) * len(layers), 4, 3.3, height_for(adata.obsm["spatial"], 2.3))
    for feature in features:
        maps = {name: values[:, adata.var_names.get_loc(feature)] for name, values in layers.items()}
        maps = {name: displayed(values, is_counts) for name, values in maps.items()}
        for name, values in maps.items():
            ax = axes.pop(0)
            value_map(ax, adata.obsm["spatial"], values, UNITS[is_counts], value_limits(*maps.values()))
            draw_outlines(ax, borders)
            name = name if is_counts else name.replace("denoised", "median-filtered")
            role = "" if roles[feature] == "chosen" else f"\n({roles[feature]})"
            ax.set_title(f"{feature}, {name}{role}" if len(layers) > 1 else f"{feature}{role}")
    if len(adata.uns["absent"]):
        figure.suptitle(f"Not in this sample after QC: {', '.join(adata.uns['absent'])}", fontsize=9)
    return figure
