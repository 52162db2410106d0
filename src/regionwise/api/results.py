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
from regionwise.api.state import is_counts
from regionwise.arrays import dense, totals
from regionwise.errors import InputError, examples
from regionwise.prepare.spectra import nearest_channel
from regionwise.version import __version__


def denoised(adata: AnnData, features: str | Sequence[str]) -> pd.DataFrame:
    """Denoised CPM of the features, as spots x features. For ions, these are the median-filtered images."""
    names = [features] if isinstance(features, str) else list(features)
    columns = adata.var_names.get_indexer(names)
    if (columns < 0).any():
        raise InputError(f"unknown features: {examples(n for n, c in zip(names, columns, strict=True) if c < 0)}")
    layer = "imputed" if is_counts(adata) else "smoothed"
    if layer in adata.layers:
        values = dense(adata.layers[layer][:, columns])
    elif model := stored_model.load(adata):
        values = model.cpm(adata.X, columns)
    else:
        raise InputError("the data have no denoised values; call regionwise.impute first")
    return pd.DataFrame(values, index=adata.obs_names, columns=names)


def shown_features(adata: AnnData, markers: pd.DataFrame, chosen: Sequence[str], per_region: int = 3) -> AnnData:
    """Measured (`X`) and denoised values of the features to draw: the chosen ones, then each region's best markers.

    A chosen name matches a symbol or an id in any letter case, or the nearest m/z.
    Those that the sample lacks are listed in `uns`.
    """
    names = {
        str(n).casefold(): f
        for column in ("gene_id", "symbol")
        if column in adata.var
        for f, n in adata.var[column][::-1].items()
    }
    names |= {name.casefold(): name for name in adata.var_names}
    for name in chosen if not is_counts(adata) else ():
        with suppress(ValueError):  # not a number, or no such ion
            names[name.casefold()] = adata.var_names[nearest_channel(adata.var_names, float(name))]
    wanted = [name if name in adata.var_names else names.get(name.casefold()) for name in chosen]
    best = markers[markers["marker"].astype(bool)].groupby("region", sort=False).head(per_region)
    best = best.iloc[np.argsort(best.groupby("region").cumcount().to_numpy(), kind="stable")]
    roles = dict.fromkeys(filter(None, wanted), "chosen")
    for feature, region in zip(best["feature"], best["region"], strict=True):
        roles.setdefault(feature, f"marker of region {region}")
    if not roles:
        abundant = np.argsort(-totals(adata.layers["cpm"], axis=0), kind="stable")[:per_region]
        roles = dict.fromkeys(adata.var_names[abundant], "abundant")

    features = list(roles)
    shown = AnnData(
        dense(adata.layers["cpm"][:, adata.var_names.get_indexer(features)]),
        obs=adata.obs[["region"]],
        var=pd.DataFrame({"role": list(roles.values())}, index=features),
        obsm={"spatial": adata.obsm["spatial"]},
        uns={"absent": [name for name, match in zip(chosen, wanted, strict=True) if match is None]},
    )
    if "impute" in adata.uns["regionwise"] or "smoothed" in adata.layers:
        shown.layers["denoised"] = denoised(adata, features).to_numpy()
    return shown


def record_provenance(adata: AnnData, settings: Mapping[str, Any]) -> None:
    """Keep the settings, as JSON, and the versions that produced a result."""
    libraries = ("anndata", "numba", "numpy", "pandas", "scikit-learn", "scipy")
    adata.uns["regionwise"]["settings"] = json.dumps(settings, sort_keys=True)
    adata.uns["regionwise"]["versions"] = {"regionwise": __version__} | {name: version(name) for name in libraries}
