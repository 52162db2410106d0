"""Marker features on an AnnData."""

import pandas as pd
from anndata import AnnData

from regionwise.annotate.markers import compare_groups
from regionwise.api.state import region_codes, require_preprocessed


def find_markers(
    adata: AnnData, *, min_fold_change: float = 1.5, max_p_adjusted: float = 0.01, correct_ties: bool = True
) -> pd.DataFrame:
    """Test every feature in each region against the other regions, on measured CPM, never on imputed values.

    Isolated spots are left out. Returns a row per region and feature; no rows with fewer than two regions.
    Without `correct_ties` the test is scipy's `ranksums`, which the MIST paper used. Zeros tie, so it loses power.
    """
    require_preprocessed(adata)
    table = compare_groups(
        adata.layers["cpm"],
        *region_codes(adata),
        adata.var_names,
        min_fold_change=min_fold_change,
        max_p_adjusted=max_p_adjusted,
        correct_ties=correct_ties,
    )
    for column in ("gene_id", "symbol"):
        if column in adata.var:
            table[column] = adata.var[column].reindex(table["feature"]).to_numpy()
    return table
