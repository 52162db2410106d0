"""Each marker ion's variogram within each region, with the fitted spherical model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.core.palette import PALETTE
from regionwise.plot.style import MARKERS, panels, say
from regionwise.spatial.covariance import Covariance


def draw(findings: Findings) -> Figure:
    ions = list(findings.tables["variograms"].groupby("feature", sort=False))[:6]
    figure, axes = panels(len(ions), 2, 6, 2.8)
    if not ions:
        say(axes[0], "No region has enough pixels for a variogram.")
    for ax, (ion, table) in zip(axes, ions, strict=False):
        in_microns = {name: table[f"{name}_um"] for name in ("distance", "range") if f"{name}_um" in table}
        regional_curves(ax, table.assign(**in_microns), order=findings.regions.names)
        ax.set_xlabel("distance (µm)" if in_microns else "distance")
        ax.set_title(f"m/z {ion} (% of ion current)")
    return figure


def fitted_curve(ax: Axes, table: pd.DataFrame, colour: str, marker: str = "o", label: str | None = None) -> Covariance:
    model = Covariance(*table[["range", "sill", "nugget"]].iloc[0])
    distance = np.linspace(1e-6, table["distance"].max(), 200)
    ax.scatter(table["distance"], table["semivariance"], 14, colour, marker=marker, label=label)
    ax.plot(distance, model.semivariance(distance), color=colour, linewidth=1)
    ax.set(xlabel="distance", ylabel="semivariance")
    return model


def regional_curves(ax: Axes, table: pd.DataFrame, name: str = "region", order: Sequence[str] = ()) -> None:
    for place, (region, rows) in enumerate(table.groupby("region", sort=False)):
        i = order.index(region) if region in order else place
        label = f"{name} {region}: range {rows['range'].iloc[0]:.3g}, sill {rows['sill'].iloc[0]:.2g}"
        fitted_curve(ax, rows, PALETTE[i % len(PALETTE)], MARKERS[i % len(MARKERS)], label)
    ax.set(xlim=(0, None), ylim=(0, None))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0.1)
