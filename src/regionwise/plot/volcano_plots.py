"""A volcano plot for each region, with its strongest markers named."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.core.palette import BLUE, RED
from regionwise.plot.style import panels, public, say

_NAMED = 10


def draw(findings: Findings) -> Figure:
    return volcano(findings.tables["markers"])


@public
def volcano(markers: pd.DataFrame) -> Figure:
    """Draw a volcano plot for each region.

    Parameters
    ----------
    markers
        From `regionwise.find_markers`.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.volcano(rw.find_markers(adata))
    """
    regions = list(markers.groupby("region", sort=False))
    figure, axes = panels(len(regions), 3, 4.2, 3.0)
    if not regions:
        say(axes[0], "Markers need at least two regions.")
    for ax, (region, table) in zip(axes, regions, strict=False):
        volcano_panel(ax, table)
        ax.set_title(f"Region {region}: {table['marker'].sum():,} markers")
    return figure


def volcano_panel(ax: Axes, table: pd.DataFrame, lowered: pd.Series | None = None) -> None:
    """Markers are red, and `lowered` features blue. By default, those fall as clearly as the weakest marker rises."""
    x, y = table["log2_fold_change"], -np.log10(table["p_adjusted"].clip(lower=1e-300))
    raised = named = table["marker"]
    if lowered is None:
        lowered = (x <= -x[raised].min()) & (y >= y[raised].min())
    else:
        named = raised | lowered
    for chosen, colour in ((~raised & ~lowered, "#C8C8C8"), (lowered, BLUE), (raised, RED)):
        points = np.unique((x + 1j * y)[chosen].to_numpy().round(2))  # most genes fall on one another
        ax.plot(points.real, points.imag, "o", color=colour, markersize=2.5, markeredgewidth=0, rasterized=True)
    ax.set(xlabel="log2 fold change", ylabel="-log10 adjusted p")
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    lines = []
    for rank, row in enumerate(table.index[named][:_NAMED]):
        height = 0.97 - rank / _NAMED
        ax.text(1.04, height, table.at[row, "feature"], transform=ax.transAxes, va="center", fontsize=8)
        lines.append([((x[row] - left) / (right - left), (y[row] - bottom) / (top - bottom)), (1.03, height)])
    ax.add_collection(
        LineCollection(lines, colors="#AAAAAA", linewidths=0.4, transform=ax.transAxes, clip_on=False), autolim=False
    )
