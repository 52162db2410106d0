"""Each region's most enriched terms, as a dot plot per library."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.core.names import region_order
from regionwise.plot.style import new_figure, say

_PER_REGION = 3
_SIGNIFICANT = 0.05
_MAX_ODDS = 100


def draw(findings: Findings) -> Figure:
    return by_library(findings.tables["enrichment"])


def by_library(terms: pd.DataFrame) -> Figure:
    libraries = list(terms.groupby("library", sort=False))
    heights = [max(2.4, 1 + 0.36 * len(top_terms(table))) for _, table in libraries] or [2.0]
    figure = new_figure(8.5, sum(heights))
    axes = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    if not libraries:
        say(axes[0], "No enrichment: no gene sets were given, or none holds a marker.")
    for ax, (library, table) in zip(axes, libraries, strict=False):
        dot_plot(ax, table)
        ax.set_title(str(library))
    return figure


def top_terms(table: pd.DataFrame) -> list[str]:
    significant = table[table["p_adjusted"] < _SIGNIFICANT]
    return list(significant.groupby("region", sort=False).head(_PER_REGION)["term"].unique())


def dot_plot(ax: Axes, table: pd.DataFrame) -> None:
    terms, regions = top_terms(table), region_order(table["region"])
    if not terms:
        say(ax, f"No term has an adjusted p below {_SIGNIFICANT}.")
        return
    shown = table[table["term"].isin(terms) & (table["p_adjusted"] < _SIGNIFICANT)]
    dots = ax.scatter(
        shown["region"].map(regions.index),
        shown["term"].map(terms.index),
        _area(shown["odds_ratio"].to_numpy()),
        -np.log10(shown["p_adjusted"].clip(lower=1e-300)),
        edgecolors="black",
        linewidths=0.3,
    )
    ax.set_xticks(range(len(regions)), regions)
    ax.set_yticks(range(len(terms)), [textwrap.fill(term, 48, max_lines=2) for term in terms], fontsize=8)
    ax.set(xlabel="region", xlim=(-0.6, len(regions) - 0.4), ylim=(len(terms) - 0.4, -0.6))
    odds = np.array([2, 10, _MAX_ODDS])
    keys = [ax.scatter([], [], area, "#777777") for area in _area(odds)]
    names = ["2", "10", f"{_MAX_ODDS}+"]
    ax.legend(keys, names, title="odds ratio", loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=1)
    ax.figure.colorbar(dots, ax=ax, label="-log10 adjusted p", shrink=0.8, aspect=15)


def _area(odds: np.ndarray) -> np.ndarray:
    return 25 * np.log2(np.clip(odds, 1.2, _MAX_ODDS))
