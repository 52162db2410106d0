"""Denoising on an AnnData."""

from typing import Any

import numpy as np
from anndata import AnnData

from regionwise import denoise
from regionwise.api import stored_model
from regionwise.api.state import graph_of, is_counts, raw_values, record, region_codes, require_preprocessed
from regionwise.arrays import Array, totals
from regionwise.denoise.base import Slide, own_regions
from regionwise.errors import InputError
from regionwise.methods import lookup


def impute(adata: AnnData, method: str = "counts", *, seed: int = 0, threads: int = 1, **settings: Any) -> None:
    """Denoise a preprocessed sample's counts, using `obs["region"]` or, without it, regions found on the way.

    Parameters
    ----------
    method
        A name in `regionwise.denoise.METHODS`. `settings` go to that method.

    Writes
    ------
    `layers["imputed"]`, in CPM, and what the method chose in `uns["regionwise"]["impute"]`.
    Past 250 million values, "counts" stores its model in `obsm` and `varm` instead: use `regionwise.denoised`.
    """
    fit(adata, method, seed=seed, threads=threads, **settings)
    stored_model.expand(adata)


def fit(adata: AnnData, method: str, *, seed: int, threads: int, **settings: Any) -> None:
    """Store the method's model or, if it has none, its values."""
    estimate_with = lookup(denoise.METHODS, method)
    require_preprocessed(adata)
    if not is_counts(adata):
        raise InputError("imputation models counts, and does not apply to mass spectrometry images")
    counts, coordinates = raw_values(adata), np.asarray(adata.obsm["spatial"], dtype=np.float64)

    def find_regions() -> Array:
        return region_codes(adata)[0] if "region" in adata.obs else own_regions(method, counts, coordinates, seed)

    slide = Slide(counts, totals(counts, axis=1), coordinates, find_regions, graph_of(adata))
    estimate = estimate_with(slide, seed=seed, threads=threads, **settings)
    stored_model.discard(adata)
    if estimate.model:
        adata.layers.pop("imputed", None)
        stored_model.store(adata, estimate.model)
    else:
        adata.layers["imputed"] = np.ascontiguousarray(estimate.cpm())
    used = denoise.METHODS[method]
    rank = f", with {estimate.facts['rank']} factors" if "rank" in estimate.facts else ""
    methods = f"Expression was denoised by {used.about or used.label}{rank}."
    facts = {"method": method, "seed": seed, **estimate.facts}
    record(adata, "impute", facts | {"methods": "" if method == "observed" else methods})
