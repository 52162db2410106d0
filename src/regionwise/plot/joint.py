"""The joint regions of every sample, in shared colours."""

import pandas as pd
from matplotlib.figure import Figure

from regionwise.names import region_order
from regionwise.palette import colours
from regionwise.plot.maps import category_map, places
from regionwise.plot.style import panels


def draw(table: pd.DataFrame) -> Figure:
    palette, samples = colours(region_order(table["region"])), list(table.groupby("sample", sort=False))
    figure, axes = panels(len(samples), 2 if len(samples) == 4 else 3, 3.6, 3.4)
    for ax, (sample, spots) in zip(axes, samples, strict=True):
        category_map(ax, places(spots), spots["region"], palette=palette)
        ax.set_title(str(sample))
    return figure
