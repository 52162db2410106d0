"""Each region's mean spectrum."""

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.api.ions import mean_spectra
from regionwise.core.palette import colours
from regionwise.modalities import SPECTRA
from regionwise.plot.style import panels, public

_NAMED = 3
_ROOM = 0.13  # of the axis, for a peak's name


def draw(findings: Findings) -> Figure:
    return _figure(findings.tables["mean_spectra"])


@public
def spectra(adata: AnnData, groupby: str = "region") -> Figure:
    """Draw the mean spectrum of each region, with its tallest peaks named.

    Parameters
    ----------
    adata
        An image with regions.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.spectra(image)
    """
    return _figure(mean_spectra(adata, groupby))


def _figure(table: pd.DataFrame) -> Figure:
    regions, palette = list(table.groupby("region", sort=False)), colours(table["region"].unique())
    figure, axes = panels(len(regions), 2, 5.6, 2.1)
    for ax, (region, ions) in zip(axes, regions, strict=False):
        has_masses = ions["mz"].notna().all()
        places = ions["mz"].to_numpy() if has_masses else np.arange(len(ions))
        heights = SPECTRA.displayed(ions["mean"].to_numpy())
        ax.vlines(places, 0, heights, palette[str(region)], linewidths=1, rasterized=len(ions) > 2_000)
        _name_peaks(ax, places, heights, list(ions["feature"]))
        ax.set(xlabel="m/z" if has_masses else "channel", ylabel=SPECTRA.value_unit, title=f"Region {region}")
        ax.margins(x=0.08)
        ax.set_ylim(0, 1.15 * heights.max() or 1)
    return figure


def _name_peaks(ax: Axes, places: np.ndarray, heights: np.ndarray, names: list[str]) -> None:
    free = np.ones(len(places), bool)
    for _ in range(_NAMED):
        if free.any():
            peak = np.argmax(np.where(free, heights, -1))
            ax.text(places[peak], heights[peak], names[peak], ha="center", va="bottom", fontsize=8)
            free &= np.abs(places - places[peak]) > _ROOM * np.ptp(places)
