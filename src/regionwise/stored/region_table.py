"""The tables with a row for every input spot, in which those that quality control dropped are `filtered`."""

import pandas as pd
from anndata import AnnData

from regionwise.core.keys import RegionKeys
from regionwise.core.metadata import recorded
from regionwise.core.names import FILTERED


def region_tables(adata: AnnData, qc: pd.DataFrame) -> dict[str, pd.DataFrame]:
    others = adata.obsm.get(RegionKeys().alternatives, adata.obs[[]])
    return regions_and_search(adata, qc) | {"region_alternatives": _for_every_spot(others, qc, list(others))}


def regions_and_search(adata: AnnData, qc: pd.DataFrame) -> dict[str, pd.DataFrame]:
    spots = adata.obs.filter(["region", "confidence", "boundary", "label", "background", "subregion"])
    search = recorded(adata, "regions")["search"]
    return {"regions": _for_every_spot(spots, qc, ["region", "subregion"]), "region_search": search}


def _for_every_spot(kept: pd.DataFrame, qc: pd.DataFrame, regions: list[str]) -> pd.DataFrame:
    kept = kept.astype(dict.fromkeys(regions, "category")).set_axis(qc.index[qc["reason"] == ""])
    table = qc.filter(["sample", "spot", "x", "y"]).join(kept)
    return table.assign(**{name: table[name].cat.add_categories(FILTERED).fillna(FILTERED) for name in regions})
