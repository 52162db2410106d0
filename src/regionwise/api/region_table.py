"""The table of regions, `regions.tsv`, from which every later stage takes them."""

import pandas as pd
from anndata import AnnData

from regionwise.api.own_regions import FOUND_COLUMNS
from regionwise.names import FILTERED, region_order, set_aside


def region_table(spots: pd.DataFrame, qc: pd.DataFrame) -> pd.DataFrame:
    """A row for every input spot, with `filtered` for those that quality control dropped."""
    found = spots.reindex(qc["spot"]).reset_index(drop=True)
    names = {name: found[name].astype(object).fillna(FILTERED) for name in ("region", "subregion")}
    table = qc[["spot", "x", "y"]].assign(region=names["region"])
    return table.join(found.filter(["confidence", "boundary", "label", "background"])).assign(
        subregion=names["subregion"]
    )


def take_regions(adata: AnnData, table: pd.DataFrame) -> None:
    """From the table as it was written, whose rows are in the spots' order."""
    found = table[table["region"] != FILTERED].filter(FOUND_COLUMNS).set_axis(adata.obs_names).infer_objects()
    for name in ("region", "subregion"):
        found[name] = pd.Categorical(found[name], categories=region_order(found[name].unique()))
    adata.obs = set_aside(adata.obs, FOUND_COLUMNS).assign(**found)


def alternatives_table(adata: AnnData, qc: pd.DataFrame) -> pd.DataFrame:
    """Every input spot's region for each number of regions that was tried."""
    others = adata.obsm.get("region_alternatives", adata.obs[[]]).astype(str).reindex(qc["spot"], fill_value=FILTERED)
    return qc[["spot", "x", "y"]].join(others.reset_index(drop=True))
