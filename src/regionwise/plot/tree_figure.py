"""The tree of nested regions, beside maps of its first and last levels."""

import textwrap

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.core.arrays import Array
from regionwise.core.palette import tree_colours
from regionwise.plot import maps
from regionwise.plot.mosaic import name_samples, side_by_side
from regionwise.plot.style import FOOT, STYLE, StyledFigure, public
from regionwise.stored.regions import Regions
from regionwise.stored.sample import is_y_up, scale_of

_LINE, _TREE_WIDTH, _MAP_WIDTH = 0.14, 3.8, 5.2  # inches


def draw(findings: Findings) -> Figure:
    return tree(findings.adata, findings.tables["region_tree"])


@public
def tree(adata: AnnData, nodes: pd.DataFrame | None = None, *, groupby: str = "region") -> Figure:
    """Draw the tree of nested regions, beside maps of the regions and subregions.

    Parameters
    ----------
    adata
        A sample with regions.
    nodes
        From `regionwise.name_regions`, or `region_tree.tsv`, to show their names.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.tree(adata)
    """
    regions = Regions.of(adata, groupby)
    nodes, levels = regions.tree if nodes is None else nodes, [level.labels for level in regions.levels]
    xy, captions = side_by_side(adata)
    palette = tree_colours(list(zip(nodes["region"], nodes["parent"], strict=True)))
    levels = levels[:1] + levels[1:][-1:]
    cell = maps.height_for(xy, _MAP_WIDTH) - 0.3
    height, width = max(_LINE * len(nodes) + 0.4, cell * len(levels)) + FOOT, _TREE_WIDTH + _MAP_WIDTH + 0.3
    figure = StyledFigure(figsize=(width, height), dpi=STYLE["savefig.dpi"])
    tall = _LINE * max(len(nodes), 1) / height
    _branches(figure.add_axes((0.01, 1 - 0.3 / height - tall, _TREE_WIDTH / width, tall)), nodes, palette)
    for i, level in enumerate(levels):
        ax = figure.add_axes(
            ((_TREE_WIDTH + 0.2) / width, 1 - (i + 1) * cell / height, _MAP_WIDTH / width, (cell - 0.3) / height)
        )
        maps.category_map(ax, xy, level, legend=False, palette=palette, size=1.05)
        _name_on_map(ax, xy, level)
        name_samples(ax, captions)
        maps.orient(ax, is_y_up(adata))
        maps.scale_bar(ax, scale_of(adata))
        ax.set_title("Subregions" if i else "Regions")
    return figure


def _branches(ax: Axes, nodes: pd.DataFrame, palette: dict[str, str]) -> None:
    places: dict[str, tuple[float, int]] = {}
    lines = []
    for row, node in enumerate(nodes.itertuples()):
        x = places[node.parent][0] + 1 if node.parent else 0
        places[node.region] = (x, row)
        if node.parent:
            lines.append([places[node.parent], (x - 1, row), (x, row)])
        name = getattr(node, "name", "")
        name = "" if name == node.region else textwrap.shorten(name, 40, placeholder="...")
        weight = "normal" if node.parent else "bold"
        ax.text(x + 0.6, row, f"{node.region}  {name} ({node.spots:,})", va="center", fontsize=7.5, weight=weight)
    ax.add_collection(LineCollection(lines, colors="#777777", linewidths=0.7, zorder=0))
    across, down = np.reshape(list(places.values()), (-1, 2)).T
    ax.scatter(across, down, 55, [palette[name] for name in places], marker="s")
    ax.set(xlim=(-0.6, 20), ylim=(max(len(nodes), 1) - 0.5, -0.5))
    ax.set_axis_off()


def _name_on_map(ax: Axes, xy: Array, level: pd.Series) -> None:
    """At the spot around which a region is densest."""
    box = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.6}
    for name, spots in level.groupby(level, observed=True).indices.items():
        own = xy[spots[:: 1 + len(spots) // 200]]
        gaps = np.sort(np.linalg.norm(own[:, None] - own, axis=2), axis=1)[:, len(own) // 4]
        x, y = own[gaps.argmin()]
        ax.text(x, y, str(name)[:14], ha="center", va="center", fontsize=7, bbox=box)
