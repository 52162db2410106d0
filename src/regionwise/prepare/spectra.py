"""Which pixels and ions of a mass spectrometry image to keep, and how to scale its spectra."""

from typing import Any

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array, Sparse, dense, detections, scale_rows, totals, with_data
from regionwise.core.errors import InputError
from regionwise.prepare.background import find_background, matrix_peaks
from regionwise.prepare.channels import nearest_channel
from regionwise.prepare.counts import MILLION
from regionwise.prepare.filters import OFF_TISSUE, Auto, drop, passing, percent
from regionwise.prepare.ion_images import COMMON, informative
from regionwise.spatial.neighbours import neighbour_graph


def filter_spectra(
    values: Sparse,
    channels: pd.Index,
    table: pd.DataFrame,
    *,
    mask: float | str = "auto",
    matrix_ratio: float = 0.5,
    min_pixel_fraction: float | Auto = "auto",
) -> tuple[Array, dict[str, Any]]:
    """The channels to keep. `table` gets the dropped pixels' reasons, and `background` for those that are in doubt."""
    graph = neighbour_graph(np.nan_to_num(table[["x", "y"]].to_numpy()))
    masked = _mask(values, graph, channels, table, mask)
    kept = passing(table)
    is_matrix = matrix_peaks(values, kept, (table["reason"] == OFF_TISSUE).to_numpy(), matrix_ratio)
    if min_pixel_fraction == "auto":
        is_common = informative(values if kept.all() else values[kept], graph[kept][:, kept])
        rare = f"scattered over under {percent(COMMON)} of the pixels"
    else:
        is_common = detections(values, kept) >= max(min_pixel_fraction * kept.sum(), 1)
        rare = f"in under {percent(min_pixel_fraction)} of the pixels"
    features, is_matrix = is_common & ~is_matrix, is_common & is_matrix
    if not features.any():
        raise InputError(
            f"no m/z channel is left: {is_matrix.sum()} are matrix peaks, and the others are {rare}; "
            "lower msi.filter.min_pixel_fraction or widen the bins"
        )
    drop(table, values @ features.astype(np.float32) == 0, "only matrix or rare peaks")
    limits = {"mask": mask, "matrix_ratio": matrix_ratio, "min_pixel_fraction": min_pixel_fraction, "common": COMMON}
    matrix_names = channels[is_matrix].to_numpy(dtype=object).astype(str)
    return features, limits | masked | {"matrix_peaks": matrix_names, "rare_channels": int((~is_common).sum())}


def _mask(values: Sparse, graph: Sparse, channels: pd.Index, table: pd.DataFrame, mask: float | str) -> dict[str, Any]:
    """Returns how many pixels were flagged or dropped, and the ion that marked the tissue, if one did."""
    if mask == "none" or (mask in ("auto", "density") and (table["reason"] == OFF_TISSUE).any()):
        return {}  # a mask that came with the data is trusted
    marked_by = {}
    if mask == "auto":
        found = find_background(values[:, informative(values, graph)], graph)
        if found.verdict == "likely":
            table["background"] = found.pixels
            return {"flagged_pixels": int(found.pixels.sum())}
        bare = found.pixels
    else:
        from regionwise.prepare import density_mask  # slow to import, and not the default

        if mask == "density":
            bare = ~density_mask.tissue_mask(values, graph)
        else:
            ion = nearest_channel(channels, float(mask))
            bare = ~density_mask.above_first_minimum(dense(values[:, ion]).ravel(), graph)
            marked_by["mask_ion"] = channels[ion]
    bare &= passing(table)
    drop(table, bare, OFF_TISSUE)
    return marked_by | {"masked_pixels": int(bare.sum())}


def reference_ion(values: Sparse, channels: pd.Index, table: pd.DataFrame, mz: float) -> tuple[Array, str]:
    """The ion's image and name. A pixel without it cannot be scaled, and is dropped."""
    ion = nearest_channel(channels, mz)
    image = dense(values[:, ion]).ravel()
    if (lacking := np.mean(image[passing(table)] == 0)) > 0.1:
        raise InputError(f"m/z {channels[ion]} cannot be the reference ion: {percent(lacking)} of the pixels lack it")
    drop(table, image == 0, "no reference ion")
    return image, channels[ion]


def divisors(values: Sparse, normalisation: str) -> Array:
    if normalisation not in ("tic", "rms", "none"):
        raise InputError(f"unknown normalisation {normalisation!r}; choose from tic, rms, none, or give an m/z")
    if normalisation == "rms":
        return np.sqrt(totals(with_data(values, values.data.astype(np.float64) ** 2), axis=1))
    return totals(values, axis=1) if normalisation == "tic" else np.ones(values.shape[0])


def scaled(values: Sparse, by: Array) -> Sparse:
    """Each spectrum over its divisor, and then all by one factor that makes the mean total a million."""
    return scale_rows(values, MILLION / by / np.mean(totals(values, axis=1) / by))
