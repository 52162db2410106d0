"""A file of spectra, as an AnnData of pixels x m/z channels."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.io.notes import describe_locations, record_reading
from regionwise.io.spectra import SpectraFile
from regionwise.prepare import alignment, peaks
from regionwise.prepare.peaks import Spectrum


def binned(
    file: SpectraFile,
    path: Path,
    *,
    bin_width: float | None = None,
    align_ppm: float | None = None,
    centroided: bool | None = None,
    window: int = 3,
    min_snr: float = 0,
) -> AnnData:
    try:
        is_profile = not centroided
        if centroided is None:
            is_profile = file.is_profile and peaks.is_evenly_sampled(peaks.in_order(file.spectra()))
        pick = partial(peaks.pick_peaks, is_profile=is_profile, window=window, min_snr=min_snr)
        known = {"polarity": file.polarity, "bin_width": None if align_ppm else bin_width, "ppm": align_ppm}
        if align_ppm:
            picked, channels = pick(file.spectra()), peaks.aligned_peaks(pick(file.spectra()), align_ppm)
        elif bin_width:
            picked, channels = pick(file.spectra()), peaks.fixed_bins(bin_width)
        else:
            picked, channels, alignment_used = _at_own_accuracy(file, pick, is_profile)
            known |= alignment_used
        values, mz = peaks.peak_matrix(picked, channels, add=file.has_mobility)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    adata = AnnData(values, obsm={Key.spatial: file.pixels})
    adata.obs_names = [f"{x:.10g}x{y:.10g}" for x, y in file.pixels]
    adata.var["symbol"] = pd.Index(mz).map("{:.4f}".format)
    known |= {"window": is_profile and window, "has_mobility": file.has_mobility, "whole_spectra": True}
    record_reading(adata, **{key: value for key, value in known.items() if value})
    describe_locations(adata, microns_per_unit=file.pixel_size)
    return adata


def _at_own_accuracy(
    file: SpectraFile, pick: Callable[..., Iterator[Spectrum]], is_profile: bool
) -> tuple[Iterator[Spectrum], peaks.Channels, dict[str, Any]]:
    """The peaks, their channels, and the `scatter` and accuracy of m/z in ppm if the peaks were aligned."""
    numbers = alignment.probe_numbers(len(file.pixels))
    longest = max((mz for mz, _ in peaks.in_order(file.read(numbers))), key=len)
    axis = longest[longest > 0] if alignment.limits_accuracy(longest[longest > 0], is_profile) else None
    if file.has_one_axis and axis is None:
        return pick(file.spectra()), peaks.own_channels(longest), {}
    aligner = alignment.Aligner(list(pick(file.read(numbers))), axis)
    # Shifting a profile would move its points in and out of channels, and so draw patterns in the noise.
    shifted: Callable[..., Iterator[Spectrum]] = aligner.recalibrated if axis is None else iter
    scatter = aligner.scatter / alignment.PPM
    ppm = scatter if axis is None else max(scatter, np.median(np.diff(np.log(axis))) / alignment.PPM)
    used = {"ppm": ppm, "scatter": scatter, "recalibrated": axis is None}
    return shifted(pick(file.spectra())), aligner.channels(shifted(pick(file.spectra()))), used
