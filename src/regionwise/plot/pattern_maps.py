"""The patterns that spatially variable features share."""

import textwrap

import pandas as pd
from anndata import AnnData
from matplotlib.figure import Figure

from regionwise.api.findings import Findings
from regionwise.api.spatial_features import pattern_maps, spatial_features
from regionwise.api.state import is_counts, is_y_up, scale_of
from regionwise.plot.maps import height_for, orient, scale_bar, value_map
from regionwise.plot.style import panels, public, say


def draw(findings: Findings) -> Figure:
    return patterns(findings.adata, findings.tables["spatial_features"])


@public
def patterns(adata: AnnData, table: pd.DataFrame | None = None) -> Figure:
    """A map of each pattern in a table from `regionwise.spatial_features`, which by default is called."""
    table = spatial_features(adata) if table is None else table
    xy, maps = pattern_maps(adata, table)
    figure, axes = panels(len(maps), 4, 3.1, height_for(adata.obsm["spatial"], 2.2), right=0.75)
    if not maps:
        say(axes[0], "No two features share a pattern.")
    for ax, (number, values) in zip(axes, maps.items(), strict=False):
        members = table.loc[table["pattern"].eq(number).fillna(False), "feature"]
        value_map(ax, xy, values, "standard deviations")
        orient(ax, is_y_up(adata))
        scale_bar(ax, scale_of(adata))
        leading = textwrap.shorten(", ".join(members[:4]), 29, placeholder="").rstrip(",")
        ax.set_title(f"Pattern {number}: {len(members):,} {'genes' if is_counts(adata) else 'ions'}\n{leading}")
    return figure
