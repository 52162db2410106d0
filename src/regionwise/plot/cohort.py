"""A joint run: its regions in every sample, their shares, and what changes between conditions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.api.cohort import COMPARISON, SIGNIFICANT
from regionwise.core.palette import colours
from regionwise.plot import enrichment
from regionwise.plot.maps import category_legend
from regionwise.plot.style import MARKERS, new_figure, offsets, panels, public, say
from regionwise.plot.volcano_plots import volcano_panel

_MOST_PANELS = 24


def draw_composition(findings: Findings) -> Figure:
    return composition(findings.tables["composition"], findings.settings["design"]["condition_of"])


def draw_changes(findings: Findings) -> Figure:
    return changes(findings.tables["conditions"])


@public
def composition(table: pd.DataFrame, condition_of: Mapping[str, str] | None = None) -> Figure:
    """Draw each sample's shares of the regions, and each region's share by condition.

    Parameters
    ----------
    table
        From `regionwise.composition`.
    condition_of
        Each sample's condition.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.composition(rw.composition(pooled))
    """
    regions = list(table["region"].unique())
    shares = 100 * table.pivot_table("share", "sample", "region", sort=False)[regions]
    figure = new_figure(10.5 if condition_of else 6, max(3.2, 1.2 + 0.25 * max(len(shares), len(regions))))
    axes = figure.subplots(1, 1 + bool(condition_of), squeeze=False)[0]
    for region, colour in colours(regions).items():
        axes[0].barh(shares.index, shares[region], left=shares.cumsum(axis=1)[region] - shares[region], color=colour)
    axes[0].set(xlabel="% of the sample", xlim=(0, 100), ylim=(len(shares) - 0.4, -0.6))
    category_legend(axes[0], {f"region {name}": colour for name, colour in colours(regions).items()})
    if condition_of:
        _by_condition(axes[1], shares, condition_of)
    return figure


def _by_condition(ax: Axes, shares: pd.DataFrame, condition_of: Mapping[str, str]) -> None:
    groups, places = list(shares.groupby(dict(condition_of), sort=False)), np.arange(shares.shape[1])
    for i, ((name, own), shift) in enumerate(zip(groups, offsets(len(groups), 0.6), strict=True)):
        style = {"color": "black", "fillstyle": "full" if i % 2 else "none", "markersize": 4, "label": name}
        ax.plot(np.tile(places + shift, len(own)), own.to_numpy().ravel(), MARKERS[i % len(MARKERS)], **style)
    ax.set_xticks(places, shares.columns)
    ax.set(xlabel="region", ylabel="% of the sample", ylim=(-2, None))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


@public
def changes(table: pd.DataFrame) -> Figure:
    """Draw a volcano plot for each region and comparison.

    Parameters
    ----------
    table
        From `regionwise.compare_conditions`.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.changes(rw.compare_conditions(pooled, {"a": "x", "b": "x", "c": "y", "d": "y"}))
    """
    tests = list(table.dropna(subset="p_value").groupby([*COMPARISON, "region"], sort=False))
    figure, axes = panels(min(len(tests), _MOST_PANELS), 3, 4.2, 3.0)
    if not tests:
        say(axes[0], "No test was made: that needs two conditions with two replicates each.")
    if len(tests) > _MOST_PANELS:
        figure.suptitle(f"The first {_MOST_PANELS} of {len(tests)} comparisons", fontsize=9)
    for ax, ((condition, reference, region), own) in zip(axes, tests, strict=False):
        changed, is_up = own["p_adjusted"] < SIGNIFICANT, own["log2_fold_change"] > 0
        volcano_panel(ax, own.assign(marker=changed & is_up), changed & ~is_up)
        up, down = (changed & is_up).sum(), (changed & ~is_up).sum()
        ax.set_title(f"Region {region}: {condition} against {reference}\n{up:,} up, {down:,} down")
    return figure


def draw_terms(findings: Findings) -> Figure:
    terms = findings.tables["enrichment"].astype(dict.fromkeys(["library", "region", "direction", *COMPARISON], str))
    titles = terms["library"] + ": " + terms["condition"] + " against " + terms["reference"]
    columns = terms["region"] + "\n" + terms["direction"]
    return enrichment.by_library(terms.assign(library=titles, region=columns))
