"""Which locations and features to keep. Each filter notes its reasons in a table with a row per location."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array, Sparse, detections, totals
from regionwise.core.errors import InputError
from regionwise.prepare import counts
from regionwise.spatial.neighbours import find_lattice
from regionwise.spatial.tiles import tiles

Auto = Literal["auto"]
OFF_TISSUE = "outside the tissue"
_MAX_CONTROLS, _FEWEST_CONTROLS = 0.1, 3  # a share of the counts, and a number of them
_AROUND = 4  # bins along a side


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


def empty_by_chance(table: pd.DataFrame) -> Array:
    """Among very shallow bins, those with no count that lie beside some with counts. They are tissue like the rest."""
    candidates, total = passing(table), table["total"].to_numpy()
    empty, seen = candidates & (total == 0), total[candidates & (total > 0)]
    if not empty.any() or not len(seen) or np.median(seen) >= counts.SHALLOW:
        return np.zeros(len(table), bool)
    xy = table.loc[candidates, ["x", "y"]].to_numpy()
    if (lattice := find_lattice(xy)).kind != "square":
        return np.zeros(len(table), bool)
    tile = tiles(xy, _AROUND * lattice.spacing)
    empty[candidates] &= np.bincount(tile, total[candidates])[tile] > 0
    return empty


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
    has_empty = not candidates["total"].all()
    if min_counts == "auto":
        min_counts = 0 if has_empty else counts.automatic_min_counts(candidates["total"].to_numpy())
    if max_mito_fraction == "auto":
        max_mito_fraction = counts.automatic_max_mito(candidates["mito_fraction"].to_numpy())
    drop(table, table["total"] < min_counts, f"under {min_counts:g} counts")
    drop(table, table["mito_fraction"] > max_mito_fraction, f"over {percent(max_mito_fraction)} mitochondrial")
    if "control_counts" in table:
        allowed = np.maximum(_MAX_CONTROLS * (table["total"] + table["control_counts"]), _FEWEST_CONTROLS)
        drop(table, table["control_counts"] > allowed, f"over {percent(_MAX_CONTROLS)} control counts")

    if min_spots == "auto":
        min_spots = counts.automatic_min_spots(int(passing(table).sum()))
    genes = detections(values, passing(table)) >= min_spots
    if not has_empty:
        drop(table, values @ genes.astype(np.float32) == 0, f"only genes seen in under {min_spots} spots")
    limits = {"min_counts": min_counts, "max_mito_fraction": max_mito_fraction, "min_spots": min_spots}
    limits |= {"keeps_empty": has_empty and not min_counts, "has_mitochondrial": bool(mitochondrial.any())}
    if "control_counts" in table:
        limits |= {"max_control_fraction": _MAX_CONTROLS, "max_controls": _FEWEST_CONTROLS}
    return genes, limits


def control_rates(kept: Sparse, controls: Array, n_controls: int) -> dict[str, Any]:
    """The background that control probes measure, in the locations and against the genes that were kept."""
    sums, per_control = totals(kept, axis=0), controls.sum() / n_controls
    return {
        "controls": n_controls,
        "control_share": controls.sum() / (controls.sum() + sums.sum()),
        "control_rate": per_control / sums.mean(),
        "genes_at_background": int((sums <= per_control + 2 * np.sqrt(per_control)).sum()),
    }
