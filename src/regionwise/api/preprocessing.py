"""Quality control and normalisation."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any, Literal

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.api.state import record
from regionwise.arrays import Array, Sparse, totals
from regionwise.errors import InputError
from regionwise.prepare import counts

Auto = Literal["auto"]


def preprocess(adata: AnnData, **settings: Any) -> AnnData:
    """Return a new AnnData of the spots and genes that pass quality control, with `layers["cpm"]`.

    Parameters
    ----------
    min_counts, max_mito_fraction
        Limits for a spot. By default only empty spots and clear outliers for this sample are dropped.
    min_spots
        The fewest spots in which a gene must be seen: 10, or fewer on a small slide.

    The limits that were used are kept in `uns["regionwise"]["qc"]`.
    """
    return preprocess_with_table(adata, **settings)[0]


def preprocess_with_table(adata: AnnData, **settings: Any) -> tuple[AnnData, pd.DataFrame]:
    """As `preprocess`, with a row for every input spot that says why it was dropped, if it was."""
    values = sparse.csr_matrix(adata.X, dtype=np.float32)
    table = pd.DataFrame(np.asarray(adata.obsm["spatial"])[:, :2], columns=["x", "y"])
    table.insert(0, "spot", adata.obs_names)
    table["total"] = totals(values, axis=1)
    table["n_features"] = values.getnnz(axis=1)
    table["reason"] = np.where(adata.obs.get("in_tissue", np.ones(adata.n_obs, bool)), "", "outside the tissue")
    _drop(table, table["total"] == 0, "empty")

    features, limits = _filter_counts(values, adata.var.get("symbol", adata.var_names), table, **settings)
    kept = (table["reason"] == "").to_numpy()
    prepared = AnnData(
        values[kept][:, features],
        obs=adata.obs[kept].copy(),
        var=adata.var[features].copy(),
        obsm={"spatial": table.loc[kept, ["x", "y"]].to_numpy()},
        uns=deepcopy(dict(adata.uns)),
    )
    prepared.layers["cpm"] = counts.counts_per_million(prepared.X)
    prepared.obs["total_counts"] = table["total"].to_numpy()[kept]
    record(prepared, "qc", limits | {"input_spots": adata.n_obs, "input_features": adata.n_vars})
    return prepared, table


def _filter_counts(
    values: Sparse,
    symbols: Iterable[str],
    table: pd.DataFrame,
    *,
    min_counts: float | Auto = "auto",
    max_mito_fraction: float | Auto = "auto",
    min_spots: int | Auto = "auto",
) -> tuple[Array, dict[str, float]]:
    table["mito_fraction"] = totals(values[:, counts.is_mitochondrial(symbols)], axis=1) / table["total"].clip(lower=1)
    candidates = table[table["reason"] == ""]
    if min_counts == "auto":
        min_counts = counts.automatic_min_counts(candidates["total"].to_numpy())
    if max_mito_fraction == "auto":
        max_mito_fraction = counts.automatic_max_mito(candidates["mito_fraction"].to_numpy())
    _drop(table, table["total"] < min_counts, f"under {min_counts:g} counts")
    _drop(table, table["mito_fraction"] > max_mito_fraction, f"over {max_mito_fraction:.0%} mitochondrial")

    kept = (table["reason"] == "").to_numpy()
    if min_spots == "auto":
        min_spots = counts.automatic_min_spots(int(kept.sum()))
    genes = values[kept].getnnz(axis=0) >= min_spots
    _drop(table, values @ genes.astype(np.float32) == 0, f"only genes seen in under {min_spots} spots")
    return genes, {"min_counts": min_counts, "max_mito_fraction": max_mito_fraction, "min_spots": min_spots}


def _drop(table: pd.DataFrame, failing: Array, reason: str) -> None:
    """Record the first reason that each spot fails for."""
    table.loc[failing & (table["reason"] == ""), "reason"] = reason
    if (table["reason"] != "").all():
        reasons = ", ".join(f"{n} {reason}" for reason, n in table["reason"].value_counts().items())
        raise InputError(f"no spot is left after QC ({reasons})")
