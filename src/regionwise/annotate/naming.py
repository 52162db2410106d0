"""A suggested name for each region, with the evidence for it."""

import re
from typing import Any

import pandas as pd

from regionwise.names import NO_REGION, region_order

_MAX_P_ADJUSTED = 0.01
_MIN_OVERLAP = 3


def suggest_names(
    spots: pd.DataFrame, markers: pd.DataFrame, enrichment: pd.DataFrame, prefix: str = ""
) -> pd.DataFrame:
    """The most significant term that no other region has taken, or else the leading markers.

    `spots` has each spot's `region`, and may flag likely `background`. `prefix` goes before a feature, as "m/z " does.
    """
    regions = spots["region"].astype("category").cat.rename_categories(str)
    sizes, rows = regions.value_counts(), []
    bare = spots.get("background", regions.isna()).astype(float).groupby(regions, observed=True).mean()
    names: dict[str, Any] = {}
    convincing = enrichment[(enrichment["p_adjusted"] < _MAX_P_ADJUSTED) & (enrichment["overlap"] >= _MIN_OVERLAP)]
    for term in convincing.sort_values("p_adjusted", kind="stable").itertuples():
        if term.region not in names and all(term.term != taken.term for taken in names.values()):
            names[term.region] = term
    for region in region_order(set(bare.index) - set(NO_REGION)):
        own = markers.loc[markers["marker"].astype(bool) & (markers["region"] == region), "feature"].tolist()
        name = f"High {prefix}{', '.join(own[:2])}" if own else "No markers"
        evidence = (
            f"{len(own):,} markers, led by {prefix}{', '.join(own[:5])}." if own else "No feature is clearly raised."
        )
        if term := names.get(region):
            name = re.sub(r"\s*\(GO:\d+\)$", "", term.term)
            evidence += (
                f" {term.overlap} of this term's {term.set_size} genes are markers "
                f"({term.library}, adjusted p = {term.p_adjusted:.1g})."
            )
        if bare[region] > 0.5:
            name = "Likely background"
            evidence += f" {bare[region]:.0%} of its pixels are like the rim's, and lack most of the tissue's ions."
        rows.append((region, sizes[region], name, evidence))
    return pd.DataFrame(rows, columns=["region", "spots", "name", "evidence"])
