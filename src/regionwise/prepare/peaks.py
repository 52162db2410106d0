"""From a stream of spectra to a sparse matrix of pixels x m/z channels."""

from array import array
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy import ndimage, sparse, stats

from regionwise.core.arrays import Array, Sparse, blocks
from regionwise.core.errors import InputError
from regionwise.core.limits import check_input_size

Spectrum = tuple[Array, Array]  # m/z and intensities
Channels = Callable[[Array], Array]  # each m/z value's channel, rising with m/z; -1 for none

_MAX_GRID = 50_000_000
_STEPS_PER_TOLERANCE = 5


def is_evenly_sampled(spectra: Iterable[Spectrum]) -> bool:
    """Some files call their centroids a profile. A search for maxima among those would delete real peaks."""
    steps = next((np.diff(mz.astype(np.float64)) for mz, _ in spectra if len(mz) > 2), np.ones(2))
    return bool(np.mean(np.abs(np.diff(steps)) <= 0.1 * np.abs(steps[1:])) > 1 / 3)


def in_order(spectra: Iterable[Spectrum]) -> Iterator[Spectrum]:
    """Checked spectra, in order of m/z. The intensities of a repeated m/z are summed."""
    for mz, intensity in spectra:
        mz, intensity = mz.astype(np.float64), intensity.astype(np.float32)
        if not (np.isfinite(mz).all() and np.isfinite(intensity).all()):
            raise InputError("a spectrum has missing or infinite values")
        if (np.diff(mz) <= 0).any():
            mz, place = np.unique(mz, return_inverse=True)
            intensity = np.bincount(place, intensity).astype(np.float32)
        yield mz, intensity


def pick_peaks(
    spectra: Iterable[Spectrum], is_profile: bool, window: int = 3, min_snr: float = 0
) -> Iterator[Spectrum]:
    """Positive peaks in order of m/z: the local maxima of a profile, or every point of a centroided spectrum."""
    for mz, intensity in in_order(spectra):
        is_peak = (intensity > 0) & (mz > 0)
        if is_profile and is_peak.any():
            is_peak &= intensity == ndimage.maximum_filter1d(intensity, window)
            if min_snr:
                is_peak &= intensity - np.median(intensity) >= min_snr * stats.median_abs_deviation(
                    intensity, scale="normal"
                )
        yield mz[is_peak], intensity[is_peak]


def fixed_bins(width: float) -> Channels:
    # The nudge keeps 400.1 in the bin that starts there, whichever way the division rounds.
    return lambda mz: np.floor(mz / width + 1e-9).astype(np.int64)


def own_channels(axis: Array) -> Channels:
    """For peaks that were aligned before they were saved."""
    return lambda mz: np.searchsorted(axis, mz)


def aligned_peaks(peaks: Iterable[Spectrum], ppm: float) -> Channels:
    """Channels around the most frequent m/z values, at least `ppm` apart. A peak joins the nearest within `ppm`."""
    tolerance, counts = ppm * 1e-6, np.zeros(1)
    step = tolerance / _STEPS_PER_TOLERANCE
    for mz, _ in peaks:
        cells = np.round(np.log1p(mz) / step).astype(np.int64)
        counts = covering(counts, cells)
        np.add.at(counts, cells, 1)
    density, is_free, centres = ndimage.gaussian_filter1d(counts, 1.5), np.ones(len(counts), bool), []
    occupied = np.flatnonzero(counts)
    for cell in occupied[np.argsort(-density[occupied], kind="stable")]:
        if is_free[cell]:
            centres.append(cell * step)
            is_free[max(cell - _STEPS_PER_TOLERANCE, 0) : cell + _STEPS_PER_TOLERANCE + 1] = False
    references = np.sort(centres or [0.0])
    midpoints = (references[1:] + references[:-1]) / 2

    def channels(mz: Array) -> Array:
        nearest = np.searchsorted(midpoints, np.log1p(mz))
        return np.where(np.abs(np.log1p(mz) - references[nearest]) <= tolerance + step / 2, nearest, -1)

    return channels


def peak_matrix(peaks: Iterable[Spectrum], channels: Channels, *, add: bool = False) -> tuple[Sparse, Array]:
    """The tallest peak (or with `add`, the sum) per pixel and occupied channel, and each channel's weighted m/z."""
    # These arrays grow in place, so the matrix is never in memory twice.
    heights, columns, starts = array("f"), array("i"), [0]
    weight, moment = np.zeros(1), np.zeros(1)
    for mz, intensity in peaks:
        channel = channels(mz)
        mz, intensity, channel = (values[channel >= 0] for values in (mz, intensity, channel))
        if len(channel):
            first = np.flatnonzero(np.diff(channel, prepend=-1))
            weight, moment = covering(weight, channel), covering(moment, channel)
            weight[channel[first]] += np.add.reduceat(intensity, first, dtype=np.float64)
            moment[channel[first]] += np.add.reduceat(intensity * mz, first)
            heights.frombytes((np.add if add else np.maximum).reduceat(intensity, first).tobytes())
            columns.frombytes(channel[first].astype(np.int32).tobytes())
        starts.append(len(heights))
        check_input_size(len(starts) - 1, stored=len(heights))
    occupied, indices = weight > 0, np.frombuffer(columns, np.int32)
    check_input_size(0, int(occupied.sum()))
    renumbered = (np.cumsum(occupied) - 1).astype(np.int32)
    for block in blocks(len(indices), 1):
        indices[block] = renumbered[indices[block]]
    parts = np.frombuffer(heights, np.float32), indices, np.array(starts, np.int32)
    return sparse.csr_matrix(parts, shape=(len(starts) - 1, occupied.sum())), moment[occupied] / weight[occupied]


def covering(totals: Array, cells: Array) -> Array:
    """The totals, lengthened if need be to hold these cells."""
    needed = int(cells.max(initial=0)) + 1
    if needed > _MAX_GRID:
        raise InputError("the m/z values span too many bins; use wider ones, and check that the file is not damaged")
    return totals if needed <= len(totals) else np.pad(totals, (0, needed + needed // 8 - len(totals)))
