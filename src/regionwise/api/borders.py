"""The borders between regions. Unassigned spots are a region here, and isolated ones count with the nearest region."""

import pandas as pd
from anndata import AnnData

from regionwise.stored.borders import Borders
from regionwise.stored.regions import Regions


def edge_distances(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Measure each spot's distance to each region's edge, where it meets another region.

    Parameters
    ----------
    adata
        A sample with regions.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    Spots x regions, negative inside the region and positive outside. The unit is micrometres where the scale is known,
    and otherwise that of the coordinates. The rim of the tissue is no edge, so a region that touches no other has NaN.

    Examples
    --------
    >>> is_inside = rw.edge_distances(adata)["1"] < 0
    """
    return Borders(adata, Regions.of(adata, groupby)).distances


def region_contacts(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Find which regions touch.

    Parameters
    ----------
    adata
        A sample with regions.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    `region, neighbour`, their pairs of neighbouring spots in `contacts`, and that `share` of the region's edge.

    Examples
    --------
    >>> neighbours = rw.region_contacts(adata).query("region == '1'")
    """
    return Borders(adata, Regions.of(adata, groupby)).contacts()


def border_features(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Find features that peak at a border or change with the distance from it, not those that only differ across it.

    Parameters
    ----------
    adata
        A sample with regions.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    `region, neighbour, feature, kind, log2_fold_change, p_value, p_adjusted, width`, strongest first. `kind` is "peak",
    or "higher near" or "lower near" the neighbour, within the region. `width` is that of the band that showed it best,
    on each side of the border, in the unit of `edge_distances`.

    Writes
    ------
    `uns["regionwise"]["borders"]["tested"]`: the tests that were made. Short borders and thin regions get none.

    Examples
    --------
    >>> peaks = rw.border_features(adata).query("kind == 'peak'")
    """
    return Borders(adata, Regions.of(adata, groupby)).features()
