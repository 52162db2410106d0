"""Prasad 2022, Figures 4 and 5 and their four-cluster twins: median ARI in every scenario."""

import pandas as pd
from matplotlib.figure import Figure, FigureBase

from regionwise.core.palette import PALETTE
from regionwise.io.tsv import read_tsv
from regionwise.plot.style import MARKERS, new_figure, offsets, parts


def draw(medians: str, clusters: int, reduced: bool, labels: dict[str, str]) -> Figure:
    table = read_tsv(medians)
    table = table[(table["clusters"] == clusters) & ((table["reduction"] != "none") == reduced)]
    figure = new_figure(11, 18 if reduced else 9.5)
    if not reduced:
        _grid(figure, table, "method", labels, f"{clusters} clusters, no reduction")
        return figure
    for part, letter, (method, rows) in zip(parts(figure, 2), "AB", table.groupby("method", sort=False), strict=True):
        _grid(
            part,
            rows,
            "reduction",
            labels,
            f"{letter}   {clusters} clusters, {labels[str(method)]} after each reduction",
        )
    return figure


def _grid(figure: FigureBase, table: pd.DataFrame, series: str, labels: dict[str, str], title: str) -> None:
    distributions, types, scenarios, names = (
        list(table[c].unique()) for c in ("distribution", "spatial_type", "scenario", series)
    )
    axes = figure.subplots(len(distributions), len(types), sharex=True, sharey=True, squeeze=False)
    keys = {}
    for (distribution, spatial_type, name), rows in table.groupby(["distribution", "spatial_type", series], sort=False):
        ax, i = axes[distributions.index(distribution), types.index(spatial_type)], names.index(name)
        x = rows["scenario"].map(scenarios.index) + offsets(len(names), 0.6)[i]
        (line,) = ax.plot(x, rows["ari"], marker=MARKERS[i], markersize=5, linewidth=0.5, color=PALETTE[i])
        keys[f"{labels[name]}\n(n = {rows['replicates'].max()})"] = line
        ax.set_title(f"{distribution.replace('_', '-')}, spatial type {spatial_type}", fontsize=9)
    for ax in axes[:, 0]:
        ax.set(ylabel="median ARI", ylim=(-0.07, 1.07))
    for ax in axes[-1]:
        ax.set_xticks(range(len(scenarios)), scenarios, rotation=35, ha="right", fontsize=8)
    figure.legend(keys.values(), keys, loc="outside right center", labelspacing=1)
    figure.suptitle(title)
