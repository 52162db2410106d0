"""The count model inside an AnnData, laid out so that it survives subsetting of spots and genes."""

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.denoise.counts.model import CountModel
from regionwise.limits import MAX_DENOISED_LAYER

_PER_SPOT, _PER_GENE = ("depth", "region", "row_scale", "tile"), ("shares", "theta", "patterned")


def store(adata: AnnData, model: CountModel) -> None:
    (adata.obsm if model.tile is None else adata.uns)["denoised_factors"] = model.factors
    per_spot = {name: getattr(model, name) for name in _PER_SPOT if getattr(model, name) is not None}
    adata.obsm["denoised_model"], adata.varm["denoised_loadings"] = (
        pd.DataFrame(per_spot, adata.obs_names),
        model.loadings,
    )
    adata.varm["denoised_model"] = pd.DataFrame({name: getattr(model, name) for name in _PER_GENE}, adata.var_names)
    adata.varm["denoised_gains"] = model.gains
    adata.uns["denoised_mean_depth"], adata.uns["denoised_clumping"] = model.mean_depth, model.clumping


def load(adata: AnnData) -> CountModel | None:
    if "denoised_model" not in adata.obsm:
        return None
    columns = {
        name: values.to_numpy() for side in (adata.obsm, adata.varm) for name, values in side["denoised_model"].items()
    }
    # Models stored by version 0.1 have no regions, gains or clumping.
    return CountModel(
        **({"region": np.zeros(adata.n_obs, np.int64)} | columns),
        factors=(adata.uns if "tile" in columns else adata.obsm)["denoised_factors"],
        loadings=adata.varm["denoised_loadings"],
        mean_depth=adata.uns["denoised_mean_depth"],
        gains=adata.varm.get("denoised_gains", np.ones((adata.n_vars, 1), np.float32)),
        clumping=adata.uns.get("denoised_clumping", 0.0),
    )


def expand(adata: AnnData) -> None:
    """Replace a stored model by its values, unless they are too many."""
    if adata.n_obs * adata.n_vars <= MAX_DENOISED_LAYER and (model := load(adata)):
        adata.layers["imputed"] = model.cpm(adata.X)
        discard(adata)


def discard(adata: AnnData) -> None:
    for side in (adata.obsm, adata.varm, adata.uns):
        for part in ("factors", "loadings", "model", "gains", "mean_depth", "clumping"):
            side.pop(f"denoised_{part}", None)
