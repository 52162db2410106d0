"""Which locations and features to keep. Each filter notes its reasons in a table with a row per location."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from regionwise.arrays import Array, Sparse, dense, detections
from regionwise.errors import InputError
from regionwise.prepare import counts, ion_images
from regionwise.spatial.neighbours import neighbour_graph

Auto = Literal["auto"]
OFF_TISSUE = "outside the tissue"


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
    drop(table, table["mito_fraction"] > max_mito_fraction, f"over {max_mito_fraction:.0%} mitochondrial")

    if min_spots == "auto":
        min_spots = counts.automatic_min_spots(int(passing(table).sum()))
    genes = detections(values, passing(table)) >= min_spots
    drop(table, values @ genes.astype(np.float32) == 0, f"only genes seen in under {min_spots} spots")
    return genes, {"min_counts": min_counts, "max_mito_fraction": max_mito_fraction, "min_spots": min_spots}


def filter_spectra(
    values: Sparse,
    channels: pd.Index,
    table: pd.DataFrame,
    *,
    mask: float | str = "auto",
    matrix_ratio: float = 0.5,
    min_pixel_fraction: float = 0.2,
) -> tuple[Array, dict[str, Any]]:
    # A mask that came with the data is trusted.
    if mask != "none" and not (mask == "auto" and (table["reason"] == OFF_TISSUE).any()):
        placed = np.nan_to_num(table[["x", "y"]].to_numpy())
        if mask == "auto":
            tissue = ion_images.tissue_mask(values, neighbour_graph(placed))
        else:
            image = dense(values[:, nearest_channel(channels, float(mask))]).ravel()
            tissue = ion_images.above_first_minimum(image, neighbour_graph(placed))
        drop(table, ~tissue, OFF_TISSUE)

    kept = passing(table)
    is_matrix = ion_images.matrix_peaks(values, kept, (table["reason"] == OFF_TISSUE).to_numpy(), matrix_ratio)
    is_common = detections(values, kept) >= max(min_pixel_fraction * kept.sum(), 1)
    features = is_common & ~is_matrix
    if not features.any():
        raise InputError(
            f"no m/z channel is left: {(is_common & is_matrix).sum()} are matrix peaks, and the others are in under "
            f"{min_pixel_fraction:.0%} of the pixels; lower msi.filter.min_pixel_fraction or widen the bins"
        )
    drop(table, values @ features.astype(np.float32) == 0, "only matrix or rare peaks")
    facts = {"mask": mask, "matrix_ratio": matrix_ratio, "min_pixel_fraction": min_pixel_fraction}
    return features, facts | {"matrix_peaks": channels[is_common & is_matrix].to_numpy(dtype=object).astype(str)}


def nearest_channel(channels: pd.Index, mz: float) -> int:
    gaps = np.abs(pd.to_numeric(channels, errors="coerce").to_numpy(np.float64) - mz)
    if not (gaps <= 0.5).any():
        raise InputError(f"no channel is within 0.5 of m/z {mz:g}")
    return int(np.nanargmin(gaps))
