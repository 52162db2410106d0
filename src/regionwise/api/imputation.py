"""Denoising on an AnnData."""

from typing import Any

import numpy as np
from anndata import AnnData

from regionwise import denoise
from regionwise.api.state import is_counts, record, region_codes, require_preprocessed
from regionwise.arrays import totals
from regionwise.denoise.base import Slide
from regionwise.errors import InputError
from regionwise.methods import lookup


def impute(adata: AnnData, method: str = "mist", *, seed: int = 0, threads: int = 1, **settings: Any) -> None:
    """Denoise a preprocessed sample's counts, using `obs["region"]`.

    Parameters
    ----------
    method
        A name in `regionwise.denoise.METHODS`. `settings` go to that method.

    Writes
    ------
    `layers["imputed"]`, in CPM, and what the method chose in `uns["regionwise"]["impute"]`.
    """
    estimate_with = lookup(denoise.METHODS, method)
    require_preprocessed(adata)
    if not is_counts(adata):
        raise InputError("imputation models counts, and does not apply to mass spectrometry images")
    coordinates = np.asarray(adata.obsm["spatial"], dtype=np.float64)
    slide = Slide(adata.X, totals(adata.X, axis=1), coordinates, lambda: region_codes(adata)[0])
    estimate = estimate_with(slide, seed=seed, threads=threads, **settings)
    adata.layers["imputed"] = estimate.cpm()
    record(adata, "impute", {"method": method, "seed": seed, **estimate.facts})
