"""Genes and ions that vary over space."""

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.metadata import record
from regionwise.stored.regions import Regions
from regionwise.stored.sample import is_background
from regionwise.stored.spatial_tests import COLUMNS, FEWEST_SPOTS, Places, tested


def spatial_features(adata: AnnData, within: str | None = None) -> pd.DataFrame:
    """Test every gene or ion for a spatial pattern that depth does not explain. No regions are needed.

    Parameters
    ----------
    adata
        A preprocessed sample.
    within
        A column of `obs`, such as "region". Each of its groups of 40 spots or more is then tested on its own, without
        its boundary spots, and the table starts with `region`.

    Returns
    -------
    `feature, score, p_value, p_adjusted`, strongest first. The score is in standard deviations. Among the 1,000
    strongest, features whose maps are alike share a number in `pattern`.

    Writes
    ------
    `uns["regionwise"]["spatial_features"]`: the number of tests over the whole section.

    Examples
    --------
    >>> varying = rw.spatial_features(adata).query("p_adjusted < 0.05")
    """
    places, is_tissue = Places.of(adata), ~is_background(adata)
    if within is None:
        record(adata, spatial_features={"tests": adata.n_vars})
        return tested(places, is_tissue, adata.var_names)
    regions = Regions.of(adata, within)
    codes = np.where(is_tissue & ~regions.is_boundary(adata), regions.codes, -1)
    tables = [
        tested(places, codes == code, adata.var_names).assign(region=name)
        for code, name in enumerate(regions.names)
        if np.count_nonzero(codes == code) >= FEWEST_SPOTS
    ]
    stacked = pd.concat(tables or [pd.DataFrame()], ignore_index=True)
    return stacked.reindex(columns=["region", *COLUMNS, "pattern"])
