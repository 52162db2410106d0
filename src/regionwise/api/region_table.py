"""The table of regions, `regions.tsv`, from which every later stage takes them."""

import pandas as pd
from anndata import AnnData

from regionwise.names import FILTERED, region_order, set_aside

_FOUND = ("region", "confidence", "boundary")


def region_table(spots: pd.DataFrame, qc: pd.DataFrame) -> pd.DataFrame:
    """A row for every input spot, with `filtered` for those that quality control dropped."""
    found = spots.reindex(qc["spot"]).reset_index(drop=True)
    table = qc[["spot", "x", "y"]].assign(region=found["region"].astype(object).fillna(FILTERED))
    return table.join(found.filter([*_FOUND[1:], "label", "background"]))


def take_regions(adata: AnnData, table: pd.DataFrame) -> None:
    found = table.set_index("spot").filter(_FOUND).reindex(adata.obs_names).infer_objects()
    found["region"] = pd.Categorical(found["region"], categories=region_order(found["region"].unique()))
    adata.obs = set_aside(adata.obs, _FOUND).join(found)


def alternatives_table(adata: AnnData, qc: pd.DataFrame) -> pd.DataFrame:
    """Every input spot's region for each number of regions that was tried."""
    others = adata.obsm.get("region_alternatives", adata.obs[[]]).astype(str).reindex(qc["spot"], fill_value=FILTERED)
    return qc[["spot", "x", "y"]].join(others.reset_index(drop=True))
