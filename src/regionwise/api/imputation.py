"""Denoised values."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import dense
from regionwise.core.errors import InputError, examples
from regionwise.stored import model
from regionwise.stored.sample import look_up, modality_of, raw_values


def impute(
    adata: AnnData, method: str = "counts", *, groupby: str = "region", seed: int = 0, threads: int = 1, **settings: Any
) -> None:
    """Denoise a sample's counts.

    Parameters
    ----------
    adata
        A preprocessed sample of counts.
    method
        A name in `regionwise.denoise.METHODS`.
    groupby
        The column of `obs` with the regions. If there is no column "region", regions are found on the way.
    seed
        Seeds every random draw.
    threads
        They change no value of the default method.
    settings
        The method's own, as config/README.md lists them.

    Writes
    ------
    `layers["imputed"]`, in CPM. Past 250 million values, "counts" stores its model instead, under keys of `obsm`,
    `varm` and `uns` that start with "denoised_"; `denoised` reads either.
    `uns["regionwise"]["impute"]`: what the method chose.

    Examples
    --------
    >>> rw.impute(adata)
    """
    model.fit(adata, method, groupby=groupby, seed=seed, threads=threads, **settings)
    model.expand(adata)


def denoised(adata: AnnData, features: str | Sequence[str]) -> pd.DataFrame:
    """Get the denoised values of some features. For ions, these are the median-filtered images.

    Parameters
    ----------
    adata
        A sample after `impute`, or a preprocessed image.
    features
        Genes, by symbol, former symbol or Ensembl id; or m/z values.

    Returns
    -------
    Spots x features, per million.

    Examples
    --------
    >>> rw.impute(adata)
    >>> values = rw.denoised(adata, adata.var_names[:2])
    """
    names = [features] if isinstance(features, str) else list(features)
    columns = adata.var_names.get_indexer(look_up(adata, names))
    if (columns < 0).any():
        raise InputError(f"unknown features: {examples(n for n, c in zip(names, columns, strict=True) if c < 0)}")
    if (layer := modality_of(adata).denoised_layer) in adata.layers:
        values = dense(adata.layers[layer][:, columns])
    elif stored := model.load(adata):
        values = stored.cpm(raw_values(adata), columns)
    else:
        raise InputError("the data have no denoised values; call regionwise.impute first")
    return pd.DataFrame(values, index=adata.obs_names, columns=names)
