"""The features and outlines that figures and pages show."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.api.imputation import denoised
from regionwise.core.arrays import columns_of, dense, totals
from regionwise.core.keys import Key
from regionwise.io.geojson import Outlines
from regionwise.spatial.outlines import region_outlines
from regionwise.stored.model import has_denoised
from regionwise.stored.regions import Regions
from regionwise.stored.sample import look_up


def markers_in_turn(markers: pd.DataFrame, per_region: int) -> pd.DataFrame:
    """Every region's best marker, then every region's second, and so on."""
    best = markers[markers["marker"].astype(bool)].groupby("region", sort=False).head(per_region)
    return best.iloc[np.argsort(best.groupby("region").cumcount().to_numpy(), kind="stable")]


def shown_features(adata: AnnData, markers: pd.DataFrame, chosen: Sequence[str], per_region: int = 3) -> AnnData:
    """Measured (`X`) and denoised values of the features to draw: the chosen ones, then each region's best markers.

    Chosen names that the sample lacks are listed in `uns`.
    """
    wanted = look_up(adata, chosen)
    best = markers_in_turn(markers, per_region)
    roles = dict.fromkeys(filter(None, wanted), "chosen")
    for feature, region in zip(best["feature"], best["region"], strict=True):
        roles.setdefault(feature, f"marker of region {region}")
    if not roles:
        abundant = np.argsort(-totals(adata.layers[Key.cpm], axis=0), kind="stable")[:per_region]
        roles = dict.fromkeys(adata.var_names[abundant], "abundant")

    features = list(roles)
    shown = AnnData(
        dense(columns_of(adata.layers[Key.cpm], adata.var_names.get_indexer(features))),
        obs=adata.obs.filter(["region"]),
        var=pd.DataFrame({"role": list(roles.values())}, index=features),
        obsm={Key.spatial: adata.obsm[Key.spatial]},
        uns={"absent": [name for name, match in zip(chosen, wanted, strict=True) if match is None]},
    )
    if has_denoised(adata):
        shown.layers["denoised"] = denoised(adata, features).to_numpy()
    return shown


def outlines_of(adata: AnnData) -> Outlines:
    regions = Regions.of(adata)
    return {regions.names[code]: own for code, own in region_outlines(adata.obsm[Key.spatial], regions.codes).items()}
