"""Denoised values inside an AnnData, or the count model from which they follow."""

from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise import denoise
from regionwise.core.arrays import Array, totals
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.limits import MAX_DENOISED_LAYER
from regionwise.core.metadata import metadata, record
from regionwise.core.methods import lookup
from regionwise.denoise.base import Slide, own_regions
from regionwise.denoise.counts.model import CountModel
from regionwise.modalities import COUNTS
from regionwise.stored.regions import Regions
from regionwise.stored.sample import apart, graph_of, modality_of, raw_values, require_preprocessed

_TABLE = f"{Key.model}model"
_PER_SPOT, _PER_GENE = ("depth", "region", "row_scale", "tile"), ("shares", "theta", "patterned")


def fit(adata: AnnData, method: str, *, groupby: str = Key.region, seed: int, threads: int, **settings: Any) -> None:
    """Store the method's model or, if it has none, its values."""
    estimate_with = lookup(denoise.METHODS, method)
    require_preprocessed(adata)
    if modality_of(adata) is not COUNTS:
        raise InputError("imputation models counts, and does not apply to mass spectrometry images")
    counts, xy = raw_values(adata), apart(adata)

    def find_regions() -> Array:
        has_none = groupby == Key.region and groupby not in adata.obs
        return own_regions(method, counts, xy, seed) if has_none else Regions.of(adata, groupby).codes

    slide = Slide(counts, totals(counts, axis=1), xy, find_regions, graph_of(adata))
    estimate = estimate_with(slide, seed=seed, threads=threads, **settings)
    discard(adata)
    if estimate.model:
        adata.layers.pop(Key.imputed, None)
        _store(adata, estimate.model)
    else:
        adata.layers[Key.imputed] = np.ascontiguousarray(estimate.cpm())
    record(adata, impute={"method": method, "seed": seed, **estimate.metadata})


def _store(adata: AnnData, model: CountModel) -> None:
    per_spot = {name: getattr(model, name) for name in _PER_SPOT if getattr(model, name) is not None}
    adata.obsm[_TABLE] = pd.DataFrame(per_spot, adata.obs_names)
    adata.varm[_TABLE] = pd.DataFrame({name: getattr(model, name) for name in _PER_GENE}, adata.var_names)
    for name, side in _sides(adata).items():
        side[Key.model + name] = getattr(model, name)


def load(adata: AnnData) -> CountModel | None:
    if not metadata(adata) or _TABLE not in adata.obsm:
        return None
    columns = {name: values.to_numpy() for side in (adata.obsm, adata.varm) for name, values in side[_TABLE].items()}
    return CountModel(**columns, **{name: side[Key.model + name] for name, side in _sides(adata).items()})


def _sides(adata: AnnData) -> dict[str, Any]:
    """Where each other part of the model is. Factors of tiles have no row for each spot."""
    factors = adata.uns if "tile" in adata.obsm[_TABLE] else adata.obsm
    numbers = dict.fromkeys(("mean_depth", "overdispersion"), adata.uns)
    return {"factors": factors, "loadings": adata.varm, "scale_factors": adata.varm, **numbers}


def has_denoised(adata: AnnData) -> bool:
    return bool({Key.imputed, Key.smoothed} & set(adata.layers)) or _TABLE in adata.obsm


def expand(adata: AnnData) -> None:
    """Replace a stored model by its values, unless they are too many."""
    if adata.n_obs * adata.n_vars <= MAX_DENOISED_LAYER and (model := load(adata)):
        adata.layers[Key.imputed] = model.cpm(adata.X)
        discard(adata)


def discard(adata: AnnData) -> None:
    if load(adata):
        for name, side in _sides(adata).items():
            del side[Key.model + name]
        del adata.obsm[_TABLE], adata.varm[_TABLE]
