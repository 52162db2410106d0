"""The count model inside an AnnData, laid out so that it survives subsetting of spots and genes."""

import pandas as pd
from anndata import AnnData

from regionwise.denoise.counts.model import CountModel

_PER_SPOT, _PER_GENE = ("depth", "row_scale"), ("shares", "theta", "patterned")


def store(adata: AnnData, model: CountModel) -> None:
    adata.obsm["denoised_factors"], adata.varm["denoised_loadings"] = model.factors, model.loadings
    adata.obsm["denoised_model"] = pd.DataFrame({name: getattr(model, name) for name in _PER_SPOT}, adata.obs_names)
    adata.varm["denoised_model"] = pd.DataFrame({name: getattr(model, name) for name in _PER_GENE}, adata.var_names)
    adata.uns["denoised_mean_depth"] = model.mean_depth


def load(adata: AnnData) -> CountModel | None:
    if "denoised_model" not in adata.obsm:
        return None
    columns = {
        name: values.to_numpy() for side in (adata.obsm, adata.varm) for name, values in side["denoised_model"].items()
    }
    factors, loadings = adata.obsm["denoised_factors"], adata.varm["denoised_loadings"]
    return CountModel(factors=factors, loadings=loadings, mean_depth=adata.uns["denoised_mean_depth"], **columns)


def discard(adata: AnnData) -> None:
    for side in (adata.obsm, adata.varm, adata.uns):
        for key in ("denoised_factors", "denoised_loadings", "denoised_model", "denoised_mean_depth"):
            side.pop(key, None)
