"""A volcano plot for each region, with its strongest markers named."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.io.tsv import read_tsv
from regionwise.palette import BLUE, RED
from regionwise.plot.style import panels, say

_NAMED = 10


def draw(markers: str) -> Figure:
    regions = list(read_tsv(markers).groupby("region", sort=False))
    figure, axes = panels(len(regions), 3, 4.0, 3.0)
    if not regions:
        say(axes[0], "Markers need at least two regions.")
    for ax, (region, table) in zip(axes, regions, strict=False):
        volcano(ax, table)
        ax.set_title(f"Region {region}: {table['marker'].sum():,} markers")
    return figure


def volcano(ax: Axes, table: pd.DataFrame) -> None:
    """Markers are red. Blue features are lowered as clearly as the weakest marker is raised."""
    x, y = table["log2_fold_change"], -np.log10(table["p_adjusted"].clip(lower=1e-300))
    raised = table["marker"]
    lowered = (x <= -x[raised].min()) & (y >= y[raised].min())
    ax.scatter(x, y, 6, np.select([raised, lowered], [RED, BLUE], "#C8C8C8"), linewidths=0, rasterized=True)
    ax.set(xlabel="log2 fold change", ylabel="-log10 adjusted p")
    for rank, row in enumerate(table.index[raised][:_NAMED]):
        ax.annotate(
            table.at[row, "feature"],
            (x[row], y[row]),
            (1.04, 0.97 - rank / _NAMED),
            textcoords="axes fraction",
            va="center",
            fontsize=8,
            arrowprops={"arrowstyle": "-", "color": "#AAAAAA", "linewidth": 0.4, "relpos": (0, 0.5)},
        )
