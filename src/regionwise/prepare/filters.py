"""Which locations and features to keep. Each filter notes its reasons in a table with a row per location."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from regionwise.arrays import Array, Sparse, detections
from regionwise.errors import InputError
from regionwise.prepare import counts

Auto = Literal["auto"]
OFF_TISSUE = "outside the tissue"


def percent(fraction: float) -> str:
    return f"{100 * fraction:.3g}%"


def passing(table: pd.DataFrame) -> Array:
    return (table["reason"] == "").to_numpy()


def drop(table: pd.DataFrame, failing: Array, reason: str) -> None:
    """Record the first reason that each location fails for."""
    table.loc[failing & passing(table), "reason"] = reason
    if not passing(table).any():
        reasons = ", ".join(f"{n} {reason}" for reason, n in table["reason"].value_counts().items())
        raise InputError(f"no spot is left after QC ({reasons})")


def filter_counts(
    values: Sparse,
    symbols: Iterable[str],
    table: pd.DataFrame,
    *,
    min_counts: float | Auto = "auto",
    max_mito_fraction: float | Auto = "auto",
    min_spots: int | Auto = "auto",
) -> tuple[Array, dict[str, Any]]:
    mitochondrial = values @ counts.is_mitochondrial(symbols).astype(np.float32)
    table["mito_fraction"] = mitochondrial / table["total"].clip(lower=1)
    candidates = table[passing(table)]
    if min_counts == "auto":
        min_counts = counts.automatic_min_counts(candidates["total"].to_numpy())
    if max_mito_fraction == "auto":
        max_mito_fraction = counts.automatic_max_mito(candidates["mito_fraction"].to_numpy())
    drop(table, table["total"] < min_counts, f"under {min_counts:g} counts")
    drop(table, table["mito_fraction"] > max_mito_fraction, f"over {percent(max_mito_fraction)} mitochondrial")

    if min_spots == "auto":
        min_spots = counts.automatic_min_spots(int(passing(table).sum()))
    genes = detections(values, passing(table)) >= min_spots
    drop(table, values @ genes.astype(np.float32) == 0, f"only genes seen in under {min_spots} spots")
    limits = {"min_counts": min_counts, "max_mito_fraction": max_mito_fraction, "min_spots": min_spots}
    spots = [f"at least {max(min_counts, 1):.10g} counts"]
    if max_mito_fraction < 1 and mitochondrial.any():
        spots.append(f"at most {percent(max_mito_fraction)} mitochondrial counts")
    methods = (
        f"Spots were kept if they had {' and '.join(spots)}, and genes if they were seen in at least {min_spots} "
        "spots. Counts were scaled to a million per spot (CPM)."
    )
    return genes, limits | {"methods": methods}
