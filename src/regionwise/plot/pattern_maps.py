"""The patterns that spatially variable features share."""

import textwrap

import pandas as pd
from anndata import AnnData
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.api.spatial_features import spatial_features
from regionwise.core.keys import Key
from regionwise.plot.maps import height_for, orient, scale_bar, value_map
from regionwise.plot.style import panels, public, say
from regionwise.stored.sample import is_y_up, modality_of, scale_of
from regionwise.stored.spatial_tests import pattern_maps


def draw(findings: Findings) -> Figure:
    return patterns(findings.adata, findings.tables["spatial_features"])


@public
def patterns(adata: AnnData, table: pd.DataFrame | None = None) -> Figure:
    """Map each pattern that spatially variable features share.

    Parameters
    ----------
    adata
        A preprocessed sample.
    table
        From `regionwise.spatial_features`, which by default is called.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.patterns(adata)
    """
    table = spatial_features(adata) if table is None else table
    xy, maps = pattern_maps(adata, table)
    figure, axes = panels(len(maps), 4, 3.1, height_for(adata.obsm[Key.spatial], 2.2))
    if not maps:
        say(axes[0], "No two features share a pattern.")
    for ax, (number, values) in zip(axes, maps.items(), strict=False):
        members = table.loc[table["pattern"].eq(number).fillna(False), "feature"]
        value_map(ax, xy, values, "standard deviations")
        orient(ax, is_y_up(adata))
        scale_bar(ax, scale_of(adata))
        leading = textwrap.shorten(", ".join(members[:4]), 29, placeholder="").rstrip(",")
        ax.set_title(f"Pattern {number}: {len(members):,} {modality_of(adata).feature}s\n{leading}")
    return figure
