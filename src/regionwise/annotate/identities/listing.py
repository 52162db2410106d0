"""Matches as a reader wants them: by name, the best first, and a compound's adducts together."""

import numpy as np
import pandas as pd

from regionwise.annotate.identities.adducts import BY_ITSELF, notation
from regionwise.core.arrays import Array

_MOST_ISOMERS = 5  # that are named beside the best


def named(targets: pd.DataFrame, compounds: pd.DataFrame, forming: dict[str, Array], polarity: str) -> pd.DataFrame:
    """A row for each isomer of each match.

    Nothing measured tells isomers apart. Lipids with an even number of carbons in their chains lead, since cells build
    chains from units of two. Then come the shorter names, which are the less specific.
    """
    is_matched = compounds["compound"].isin(targets["compound"]).to_numpy()
    listed = [compounds[rows & is_matched].assign(adduct=code) for code, rows in enumerate(forming.values())]
    table = targets.merge(pd.concat(listed), on=["compound", "adduct"])
    names = pd.Series(table["name"].unique(), dtype=str)
    keys = pd.DataFrame({"odd": names.str.count(r"[13579]:\d"), "length": names.str.len(), "name": names})
    ranks = pd.Index(keys.sort_values(list(keys))["name"]).get_indexer(table["name"])
    table = table.iloc[np.lexsort([table["charge"] == 0, ranks, table["place"]])].drop_duplicates(["place", "name"])
    adducts = np.array(list(forming), object)[table["adduct"]]
    table = table.assign(adduct=np.where(table["charge"] == 0, adducts, BY_ITSELF[polarity]))
    table.loc[table["formula"] == "", ["expected_isotope", "isotope_fit"]] = np.nan, "not seen"
    return table.rename(columns={"name": "putative_name", "error": "ppm_error"}).reset_index(drop=True)


def grouped(table: pd.DataFrame) -> pd.DataFrame:
    """Mark each ion's best row, and bring the ions of a compound together. An ion's rows come in their right order."""
    table = table.assign(best=~table["peak"].duplicated())
    best = table[table["best"]]
    others = table[table["place"].isin(best["place"]) & ~table["best"]]
    isomers = others.groupby("place")["putative_name"].agg(_some)
    adducts: dict[int, str] = {}
    for _, ions in best.groupby("compound"):
        labels = {ion.Index: f"{notation(ion.adduct, ion.polarity)} {ion.feature}" for ion in ions.itertuples()}
        adducts |= {row: "; ".join(label for other, label in labels.items() if other != row) for row in labels}
    table["isomers"] = best["place"].map(isomers).reindex(table.index).astype(object).fillna("")
    table["other_adducts"] = [adducts.get(row, "") for row in table.index]
    ions = best.assign(surest=best.groupby("compound")["fdr"].transform("min"))
    ions = ions.sort_values(["surest", "compound", "fdr", "peak"])
    return table.iloc[np.argsort(pd.Index(ions["peak"]).get_indexer(table["peak"]), kind="stable")]


def _some(names: pd.Series) -> str:
    more = len(names) - _MOST_ISOMERS
    return "; ".join(names.iloc[:_MOST_ISOMERS]) + (f"; and {more:,} more" if more > 0 else "")
