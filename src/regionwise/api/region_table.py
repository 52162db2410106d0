"""The table of regions, `regions.tsv`, from which every later stage takes them."""

import pandas as pd
from anndata import AnnData

from regionwise.api.own_regions import FOUND_COLUMNS
from regionwise.names import FILTERED, region_order, set_aside


def region_table(spots: pd.DataFrame, qc: pd.DataFrame) -> pd.DataFrame:
    """A row for every input spot, with `filtered` for those that quality control dropped."""
    found = spots.filter(["region", "confidence", "boundary", "label", "background", "subregion"])
    found = _for_every_spot(found, qc)
    for name in ("region", "subregion"):
        found[name] = found[name].astype("category").cat.add_categories(FILTERED).fillna(FILTERED)
    return found


def _for_every_spot(table: pd.DataFrame, qc: pd.DataFrame) -> pd.DataFrame:
    """The table's rows are those that quality control kept, in their order."""
    return qc[["spot", "x", "y"]].join(table.set_axis(qc.index[qc["reason"] == ""]))


def take_regions(adata: AnnData, table: pd.DataFrame) -> None:
    """From the table as it was written, whose rows are in the spots' order."""
    found = table[table["region"] != FILTERED].filter(FOUND_COLUMNS).set_axis(adata.obs_names).infer_objects()
    for name in ("region", "subregion"):
        found[name] = pd.Categorical(found[name], categories=region_order(found[name].unique()))
    adata.obs = set_aside(adata.obs, FOUND_COLUMNS).assign(**found)


def alternatives_table(adata: AnnData, qc: pd.DataFrame) -> pd.DataFrame:
    """Every input spot's region for each number of regions that was tried."""
    others = adata.obsm.get("region_alternatives", adata.obs[[]])
    table = _for_every_spot(others.astype("category"), qc)
    return table.assign(**{name: table[name].cat.add_categories(FILTERED).fillna(FILTERED) for name in others})
