"""Values and tables from a finished analysis."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.api import stored_model
from regionwise.api.state import is_counts, raw_values, region_codes
from regionwise.arrays import columns_of, dense, totals
from regionwise.errors import InputError, examples
from regionwise.genes import Genes
from regionwise.io.geojson import Outlines
from regionwise.prepare.channels import nearest_channel
from regionwise.spatial.outlines import region_outlines
from regionwise.version import __version__


def denoised(adata: AnnData, features: str | Sequence[str]) -> pd.DataFrame:
    """Denoised CPM of the features, as spots x features. For ions, these are the median-filtered images.

    A gene may be given by its symbol, a former symbol or its Ensembl id.
    """
    names = [features] if isinstance(features, str) else list(features)
    columns = adata.var_names.get_indexer(look_up(adata, names))
    if (columns < 0).any():
        raise InputError(f"unknown features: {examples(n for n, c in zip(names, columns, strict=True) if c < 0)}")
    layer = "imputed" if is_counts(adata) else "smoothed"
    if layer in adata.layers:
        values = dense(adata.layers[layer][:, columns])
    elif model := stored_model.load(adata):
        values = model.cpm(raw_values(adata), columns)
    else:
        raise InputError("the data have no denoised values; call regionwise.impute first")
    return pd.DataFrame(values, index=adata.obs_names, columns=names)


def has_denoised(adata: AnnData) -> bool:
    return bool({"imputed", "smoothed"} & set(adata.layers)) or "denoised_model" in adata.obsm


def look_up(adata: AnnData, wanted: Sequence[str]) -> list[str | None]:
    """The features that these stand for: a gene by any of its names, in any letter case, or the nearest m/z."""
    places = adata.var_names.get_indexer(wanted)
    if (places < 0).any():
        places = np.where(places < 0, Genes(adata.var).find(wanted), places)
    found = [adata.var_names[place] if place >= 0 else None for place in places]
    for i, name in enumerate(wanted if not is_counts(adata) else ()):
        with suppress(ValueError):  # not a number, or no such ion
            found[i] = found[i] or adata.var_names[nearest_channel(adata.var_names, float(name))]
    return found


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
        abundant = np.argsort(-totals(adata.layers["cpm"], axis=0), kind="stable")[:per_region]
        roles = dict.fromkeys(adata.var_names[abundant], "abundant")

    features = list(roles)
    shown = AnnData(
        dense(columns_of(adata.layers["cpm"], adata.var_names.get_indexer(features))),
        obs=adata.obs.filter(["region"]),
        var=pd.DataFrame({"role": list(roles.values())}, index=features),
        obsm={"spatial": adata.obsm["spatial"]},
        uns={"absent": [name for name, match in zip(chosen, wanted, strict=True) if match is None]},
    )
    if has_denoised(adata):
        shown.layers["denoised"] = denoised(adata, features).to_numpy()
    return shown


def outlines_of(adata: AnnData) -> Outlines:
    codes, names = region_codes(adata)
    return {names[code]: polygons for code, polygons in region_outlines(adata.obsm["spatial"], codes).items()}


def record_provenance(adata: AnnData, settings: Mapping[str, Any]) -> None:
    """Keep the settings, as JSON, and the versions that produced a result."""
    libraries = ("anndata", "numba", "numpy", "pandas", "scikit-learn", "scipy")
    adata.uns["regionwise"]["settings"] = json.dumps(settings, sort_keys=True)
    adata.uns["regionwise"]["versions"] = {"regionwise": __version__} | {name: version(name) for name in libraries}
