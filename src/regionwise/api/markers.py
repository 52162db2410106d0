"""Marker features on an AnnData."""

import pandas as pd
from anndata import AnnData

from regionwise.annotate.markers import counts, marker_table, no_markers, rank_sum, scaling
from regionwise.api.state import is_counts, record, region_codes, require_preprocessed
from regionwise.errors import InputError

_TESTS = {
    "counts": "a quasi-Poisson likelihood ratio test of the summed counts, with each spot's depth as its offset",
    "rank_sum": "a two-sided Wilcoxon rank-sum test",
}


def find_markers(
    adata: AnnData,
    *,
    test: str = "auto",
    min_fold_change: float = 1.5,
    max_p_adjusted: float = 0.01,
    correct_ties: bool = True,
) -> pd.DataFrame:
    """Test every feature in each region against the other regions, on measured values, never on imputed ones.

    Isolated spots are left out. Returns a row per region and feature; no rows with fewer than two regions.

    Parameters
    ----------
    test
        "auto" tests counts by their sums, given each spot's depth. It tests intensities by their ranks, and
        discounts fold changes that come from scaling the spectra. "rank_sum" is the papers' plain test on ranks.
    correct_ties
        Without it, the test on ranks is scipy's `ranksums`, which the MIST paper used.

    Writes
    ------
    `uns["regionwise"]["markers"]`: the test that was used.
    """
    require_preprocessed(adata)
    if test not in ("auto", "rank_sum"):
        raise InputError(f"unknown test {test!r}; choose from auto, rank_sum")
    groups, names = region_codes(adata)
    used = "counts" if test == "auto" and is_counts(adata) else "rank_sum"
    limits = {"min_fold_change": min_fold_change, "max_p_adjusted": max_p_adjusted}
    table, methods = no_markers(), ""
    if len(names) > 1:
        methods = (
            f"Each region was compared with the other regions by {_TESTS[used]}, adjusted by the method of Benjamini "
            f"and Hochberg (1995, J R Stat Soc B 57, 289). Markers had a fold change above {min_fold_change:g} and an "
            f"adjusted p below {max_p_adjusted:g}."
        )
        if used == "counts":
            compared = counts.compare(adata.X, groups, len(names))
        else:
            compared = rank_sum.compare(adata.layers["cpm"], groups, len(names), correct_ties=correct_ties)
            if test == "auto":
                compared = scaling.discounted(compared, adata.X, groups)
                methods += " The fold change also had to hold in the raw intensities, or against the median ion's."
        table = marker_table(compared, adata.X, groups, names, adata.var_names, **limits)
        methods += " Marker p-values are optimistic, since the same data defined the regions."
    for column in adata.var.filter(["gene_id", "symbol"]):
        values = adata.var[column].reindex(table["feature"]).to_numpy()
        table.insert(table.columns.get_loc("share_inside"), column, values)
    record(adata, "markers", {"test": used, **limits, "methods": methods})
    return table
