"""Box plots and dots, grouped along the x axis."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from regionwise.arrays import Array
from regionwise.palette import PALETTE

MARKERS = "os^Dv<>PX*hp"


def offsets(n: int, span: float = 0.8) -> Array:
    return (np.arange(n) - (n - 1) / 2) * span / n


def grouped_boxes(ax: Axes, groups: Sequence[str], series: Mapping[str, Sequence[Array]]) -> list[Patch]:
    """For each series, a box per group, with its values as dots. Returns the legend's keys."""
    for shift, colour, samples in zip(offsets(len(series)), PALETTE, series.values(), strict=False):
        for position, values in enumerate(samples):
            values = values[np.isfinite(values)]
            style: Any = {"boxprops": {"facecolor": colour, "linewidth": 0.5}, "medianprops": {"color": "black"}}
            ax.boxplot(
                values,
                positions=[position + shift],
                widths=0.7 / len(series),
                patch_artist=True,
                showfliers=False,
                **style,
            )
            ax.scatter(np.full(len(values), position + shift), values, 3, "black", linewidths=0, zorder=3)
    ax.set_xticks(range(len(groups)), [textwrap.fill(group, 17) for group in groups], fontsize=8)
    return [Patch(color=colour, label=name) for name, colour in zip(series, PALETTE, strict=False)]
