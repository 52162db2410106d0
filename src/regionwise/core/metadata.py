"""What the stages record in `uns["regionwise"]`, and how results of an earlier format are brought up to date."""

from typing import Any

import numpy as np
from anndata import AnnData

from regionwise.core.errors import InputError
from regionwise.core.keys import Key

FORMAT_VERSION = 2


def metadata(adata: AnnData) -> dict[str, Any]:
    """In the current format. It is empty for data from elsewhere, which are left as they are."""
    if Key.metadata not in adata.uns:
        return {}
    if (version := adata.uns[Key.metadata].get("format_version", 1)) > FORMAT_VERSION:
        raise InputError(f"this result has format {version}, which needs a newer version of regionwise")
    if version == 1:
        _from_format_1(adata)
    return adata.uns[Key.metadata]


def recorded(adata: AnnData, stage: str) -> dict[str, Any]:
    """Empty for a stage that has not run."""
    return metadata(adata).get(stage, {})


def record(adata: AnnData, **entries: Any) -> None:
    """A stage's entry holds its parameters and what it chose, from which the report words its Methods."""
    if not metadata(adata):
        adata.uns[Key.metadata] = {"format_version": FORMAT_VERSION}
    adata.uns[Key.metadata].update(entries)


def _from_format_1(adata: AnnData) -> None:
    """Versions 0.1.0 and 0.2.0 wrote it. The first had no regions, scale factors or overdispersion in its model."""
    # A copy, since a view of an AnnData shares this with its parent, which keeps the old format.
    upgraded = adata.uns[Key.metadata] | {"format_version": 2}
    if regions := upgraded.get("regions"):
        origin = "given" if regions["method"] == "own" else "found"
        upgraded["regions"] = regions | {"key": Key.region, "origin": origin}
    adata.uns[Key.metadata] = upgraded
    if Key.dropped in adata.obsm:
        adata.uns[Key.dropped_values] = adata.obsm[Key.dropped]
        adata.obsm[Key.dropped_rows] = np.arange(adata.n_obs, dtype=np.int32)[:, None]
    if "denoised_model" in adata.obsm:
        adata.obsm["denoised_model"] = adata.obsm["denoised_model"].assign(region=lambda own: own.get("region", 0))
        adata.varm["denoised_scale_factors"] = adata.varm.pop("denoised_gains", np.ones((adata.n_vars, 1), np.float32))
        adata.uns["denoised_overdispersion"] = adata.uns.pop("denoised_clumping", 0.0)
