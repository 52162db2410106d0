"""Prasad 2022, Figure 6 and its supplements: one real image, clustered by each method in each space."""

import anndata
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import MaxNLocator

from regionwise.core.arrays import unit_rows
from regionwise.core.keys import Key
from regionwise.io.tsv import read_tsvs
from regionwise.plot.maps import category_map, paint, places, value_limits
from regionwise.plot.style import MARKERS, new_figure, parts, row_of, titled

_COLUMNS = 4
_INKS = {"blue": (0.0, 0.45, 1.0), "yellow": (0.9, 0.8, 0.0), "magenta": (0.9, 0.0, 0.6)}


def draw(maps: list[str], labels: dict[str, str], curves: list[str] | None = None, shown: str | None = None) -> Figure:
    table = read_tsvs(maps)
    table["is_reduced"] = table["reduction"] != "none"
    runs = [
        rows for _, rows in table.groupby(["is_reduced", "method", "reduction", "dimensions", "perplexity"], sort=False)
    ]
    runs.sort(key=lambda rows: (rows["is_reduced"].iloc[0], rows["is_reduced"].iloc[0] and rows["method"].iloc[0]))
    width, height = np.ptp(places(table), axis=0) + 1
    n_rows = -(-len(runs) // _COLUMNS)
    heights = [3.2] * bool(shown) + [n_rows * (0.5 + 2.9 * np.clip(height / width, 0.4, 1.2))]
    figure = new_figure(12.5, sum(heights) + 0.5)
    *top, grid = np.ravel(parts(figure, len(heights), height_ratios=heights))
    if shown and curves:
        overlay, *indices = row_of(top[0], 3)
        _overlay(overlay, anndata.read_h5ad(shown))
        _indices(indices, read_tsvs(curves), labels)
    _maps(grid, runs, n_rows, labels)
    return figure


def _overlay(ax: Axes, ions: anndata.AnnData) -> None:
    images = ions.layers.get("denoised", ions.X)
    shapes = unit_rows(images.T)
    alike, chosen = shapes @ shapes.T, [0]
    while len(chosen) < min(len(_INKS), ions.n_vars):  # the ions that are least like those chosen
        chosen.append(int(alike[chosen].max(axis=0).argmin()))
    values = images[:, chosen]
    strengths = np.column_stack([np.interp(image, value_limits(image), (0, 1)) for image in values.T])
    rgb = np.clip(strengths @ np.array(list(_INKS.values()))[: values.shape[1]], 0, 1)
    paint(ax, ions.obsm[Key.spatial], np.arange(len(rgb)), np.column_stack([rgb, np.ones(len(rgb))]).__getitem__)
    titled(
        ax, "a", "\n     ".join(f"m/z {ion} in {ink}" for ion, ink in zip(ions.var_names[chosen], _INKS, strict=False))
    )


def _indices(axes: list[Axes], curves: pd.DataFrame, labels: dict[str, str]) -> None:
    names = {
        "calinski_harabasz": "Calinski-Harabasz / its maximum",
        "davies_bouldin": "Davies-Bouldin (lower is better)",
    }
    for ax, (index, name) in zip(axes, names.items(), strict=True):
        for i, ((method, reduction), rows) in enumerate(curves.groupby(["method", "reduction"], sort=False)):
            scores = rows[index] / (rows[index].max() if index == "calinski_harabasz" else 1)
            label = labels[method] + (f", {labels[reduction]}" if reduction != "none" else "")
            ax.plot(
                rows["n_regions"], scores, marker=MARKERS[i % len(MARKERS)], markersize=3, linewidth=0.8, label=label
            )
        ax.set(xlabel="number of clusters", ylabel=name)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _maps(figure: FigureBase, runs: list[pd.DataFrame], n_rows: int, labels: dict[str, str]) -> None:
    for i, rows in enumerate(runs):
        ax, run = figure.add_subplot(n_rows, min(_COLUMNS, len(runs)), i + 1), rows.iloc[0]
        category_map(ax, places(rows), rows["region"], legend=False)
        space = (
            f"{labels[run['reduction']]} ({run['dimensions']})"
            if run["is_reduced"]
            else f"{run['channels']:,} channels"
        )
        perplexity = f", perplexity {run['perplexity']:g}" if run["reduction"] == "tsne" else ""
        ax.set_title(f"{labels[run['method']]} on {space}{perplexity}", fontsize=9)
    figure.suptitle(f"{runs[0]['region'].nunique()} clusters, coloured by size in each map", fontsize=10)
