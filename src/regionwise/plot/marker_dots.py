"""Each region's leading markers across all regions, as a dot plot."""

import textwrap

import numpy as np
import pandas as pd
import seaborn as sns
from anndata import AnnData
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.api.markers import find_markers
from regionwise.plot.style import new_figure, public, say

_AREA = 110  # of a dot whose feature is in every spot


def draw(findings: Findings) -> Figure:
    names = findings.tables["region_names"]
    return _dots(findings.tables["markers"], 4, dict(zip(names["region"], names["name"], strict=True)))


@public
def markers(adata: AnnData, table: pd.DataFrame | None = None, *, n: int = 4, groupby: str = "region") -> Figure:
    """Draw each region's best markers in every region, as a dot plot.

    Parameters
    ----------
    adata
        A sample with regions.
    table
        From `regionwise.find_markers`, which by default is called.
    n
        The markers of each region.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.markers(adata, n=3)
    """
    return _dots(find_markers(adata, groupby) if table is None else table, n, {})


def _dots(table: pd.DataFrame, n: int, names: dict[str, str]) -> Figure:
    leading = list(table[table["marker"].astype(bool)].groupby("region", sort=False).head(n)["feature"].unique())
    regions = list(table["region"].unique())
    labels = [
        textwrap.shorten(f"{name}: {names[name]}", 44) if names.get(name, name) != name else name for name in regions
    ]
    room = 0.07 * max(map(len, labels), default=0)
    figure = new_figure(max(5, 2.6 + room + 0.2 * len(leading)), max(2.8, 1.7 + 0.26 * len(regions)))
    ax = figure.subplots()
    if not leading:
        say(ax, "No region has a marker.")
        return figure
    shown = table[table["feature"].isin(leading)]
    relative = shown["mean"] / shown.groupby("feature")["mean"].transform("max")
    shades = ScalarMappable(Normalize(0, 1), "viridis_r")
    style = {"palette": shades.cmap, "hue_norm": shades.norm, "sizes": (0, _AREA), "size_norm": (0, 1), "legend": False}
    x, y = shown["feature"].map(leading.index), shown["region"].map(regions.index)
    sns.scatterplot(
        x=x, y=y, hue=relative, size=shown["share_inside"], edgecolor="black", linewidth=0.3, ax=ax, **style
    )
    ax.set_xticks(range(len(leading)), leading, rotation=90, fontsize=8)
    ax.set_yticks(range(len(regions)), labels)
    ax.set(xlabel="", ylabel="region", xlim=(-0.7, len(leading) - 0.3), ylim=(len(regions) - 0.4, -0.6))
    shares = np.array([0.1, 0.5, 1])
    keys = [ax.scatter([], [], area, "#777777") for area in _AREA * shares]
    ax.legend(keys, [f"{share:.0%}" for share in shares], title="seen in", loc="center left", bbox_to_anchor=(1, 0.5))
    figure.colorbar(shades, ax=ax, label="mean / highest mean", aspect=15)
    return figure
