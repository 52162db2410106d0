"""Which pixels and ions of a mass spectrometry image to keep, and how to scale its spectra."""

from typing import Any

import numpy as np
import pandas as pd

from regionwise.arrays import Array, Sparse, dense, detections, scale_rows, totals, with_data
from regionwise.errors import InputError
from regionwise.prepare.background import find_background, matrix_peaks
from regionwise.prepare.channels import nearest_channel
from regionwise.prepare.counts import MILLION
from regionwise.prepare.filters import OFF_TISSUE, Auto, drop, passing, percent
from regionwise.prepare.ion_images import COMMON, informative
from regionwise.spatial.neighbours import neighbour_graph

_SCALED = {
    "tic": "Spectra were scaled to a total ion current of a million.",
    "rms": "Spectra were scaled by their root mean square.",
    "none": "Spectra were not scaled to one another.",
}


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
    said = [_mask(values, graph, channels, table, mask)]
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
    if is_matrix.any():
        said.append(
            f"{is_matrix.sum():,} channels were dropped as matrix peaks, since their mean off the tissue was over "
            f"{matrix_ratio:g} times their mean on it."
        )
    if not is_common.all():
        said.append(f"{(~is_common).sum():,} channels that were {rare} were dropped.")
    facts = {"mask": mask, "matrix_ratio": matrix_ratio, "min_pixel_fraction": min_pixel_fraction}
    names = channels[is_matrix].to_numpy(dtype=object).astype(str)
    return features, facts | {"matrix_peaks": names, "methods": " ".join(filter(None, said))}


def _mask(values: Sparse, graph: Sparse, channels: pd.Index, table: pd.DataFrame, mask: float | str) -> str:
    if mask == "none" or (mask in ("auto", "density") and (table["reason"] == OFF_TISSUE).any()):
        return ""  # a mask that came with the data is trusted
    if mask == "auto":
        found = find_background(values[:, informative(values, graph)], graph)
        if found.verdict == "likely":
            table["background"] = found.pixels
            return f"{found.pixels.sum():,} pixels looked like background, and were kept and flagged."
        bare, why = found.pixels, "they surrounded the tissue and lacked most of its ions"
    else:
        bare, why = _by_density(values, graph, channels, mask)
    bare &= passing(table)
    drop(table, bare, OFF_TISSUE)
    return f"{bare.sum():,} pixels were dropped as background, since {why}." if bare.any() else ""


def _by_density(values: Sparse, graph: Sparse, channels: pd.Index, mask: float | str) -> tuple[Array, str]:
    from regionwise.prepare import density_mask  # slow to import, and not the default

    if mask == "density":
        return ~density_mask.tissue_mask(values, graph), "they held few ions"
    ion = nearest_channel(channels, float(mask))
    bare = ~density_mask.above_first_minimum(dense(values[:, ion]).ravel(), graph)
    return bare, f"they lay below the first minimum of the density of m/z {channels[ion]}"


def reference_ion(values: Sparse, channels: pd.Index, table: pd.DataFrame, mz: float) -> tuple[Array, str]:
    """The ion's image and name. A pixel without it cannot be scaled, and is dropped."""
    ion = nearest_channel(channels, mz)
    image = dense(values[:, ion]).ravel()
    if (lacking := np.mean(image[passing(table)] == 0)) > 0.1:
        raise InputError(f"m/z {channels[ion]} cannot be the reference ion: {percent(lacking)} of the pixels lack it")
    drop(table, image == 0, "no reference ion")
    return image, f"Spectra were scaled by the intensity of m/z {channels[ion]}."


def divisors(values: Sparse, normalisation: str) -> tuple[Array, str]:
    if normalisation not in _SCALED:
        raise InputError(f"unknown normalisation {normalisation!r}; choose from {', '.join(_SCALED)}, or give an m/z")
    if normalisation == "rms":
        return np.sqrt(totals(with_data(values, values.data.astype(np.float64) ** 2), axis=1)), _SCALED["rms"]
    return totals(values, axis=1) if normalisation == "tic" else np.ones(values.shape[0]), _SCALED[normalisation]


def scaled(values: Sparse, by: Array) -> Sparse:
    """Each spectrum over its divisor, and then all by one factor that makes the mean total a million."""
    return scale_rows(values, MILLION / by / np.mean(totals(values, axis=1) / by))
