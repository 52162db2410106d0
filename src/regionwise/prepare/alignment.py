"""Channels at a file's own mass accuracy, which has no fixed edges for a drifting ion to cross.

1. The scatter of m/z is read from consecutive spectra.
2. Each spectrum is shifted onto the ions that most spectra share, which removes drift.
3. Each hill in the density of all the peaks is a channel. What lies between hills is cut into slices.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import ndimage, signal

from regionwise.core.arrays import Array
from regionwise.prepare.peaks import Channels, Spectrum, covering, is_evenly_sampled

PPM = 1e-6
_PAIRS = 150
_TALLEST = 200
_SCATTER_RANGE = (3 * PPM, 300 * PPM)
_DECOY_SHIFT = 700 * PPM
_LANDMARK_SCATTER = 10 * PPM  # so that a jump in calibration of 25 ppm is still one ion
_MIN_LANDMARKS = 5
_FINE_GRID = 30 * PPM  # evenly spaced centroids that are closer than this are bins, between which an ion hops
_CELLS = 4  # of the density, in one unit of scatter
_APART, _SLICE = 10, 24  # in cells: the closest two hills, and the width of a slice between hills
_WIDEST = 30 * _CELLS  # at half height; anything wider is a band of noise
_STRAGGLERS = 0.03  # of a hill's height: a smaller hill at its foot is part of it
_KNOTS = np.linspace(0, 16, 4000)  # log(1 + m/z)


def probe_numbers(n_spectra: int) -> list[int]:
    """Pairs of consecutive spectra from all over the run."""
    firsts = np.unique(np.linspace(0, max(n_spectra - 2, 0), _PAIRS).astype(int))
    return [min(first + step, n_spectra - 1) for first in firsts for step in (0, 1)]


def limits_accuracy(axis: Array, is_profile: bool) -> bool:
    """Whether a spectrum's m/z values are points off which its peaks are read."""
    if len(axis) < 3:
        return False
    return is_profile or (is_evenly_sampled([(axis, axis)]) and np.median(np.diff(np.log(axis))) < _FINE_GRID)


class Aligner:
    def __init__(self, probes: Sequence[Spectrum], axis: Array | None) -> None:
        """`probes` are the peaks of the spectra at `probe_numbers`."""
        tall = [_tallest(*spectrum) for spectrum in probes]
        self.scatter, self._axis = _scatter(tall), axis
        self._landmark_of = _hills(probes, _scale(max(self.scatter, _LANDMARK_SCATTER), axis), by_height=True)
        joined = np.concatenate(tall)
        hills, members = np.unique(self._landmark_of(joined), return_inverse=True)
        sizes = np.bincount(members)
        self._landmarks = np.full(hills.max(initial=0) + 2, np.nan)
        self._landmarks[hills] = np.where(2 * sizes >= len(tall), np.bincount(members, np.log(joined)) / sizes, np.nan)

    def recalibrated(self, peaks: Iterable[Spectrum]) -> Iterator[Spectrum]:
        for mz, intensity in peaks:
            tall = _tallest(mz, intensity)
            errors = np.log(tall) - self._landmarks.take(self._landmark_of(tall), mode="clip")
            errors = errors[np.isfinite(errors)]
            yield (mz / np.exp(np.median(errors)) if len(errors) >= _MIN_LANDMARKS else mz), intensity

    def channels(self, recalibrated: Iterable[Spectrum]) -> Channels:
        # A profile has a maximum at every third point, so only their heights show where the ions are.
        return _hills(recalibrated, _scale(self.scatter, self._axis), by_height=self._axis is not None)


def _tallest(mz: Array, intensity: Array) -> Array:
    return mz if len(mz) <= _TALLEST else mz[np.sort(np.argpartition(intensity, -_TALLEST)[-_TALLEST:])]


def _scatter(tall: list[Array]) -> float:
    """The median distance from a peak to its match in the next spectrum, which is near one standard deviation.

    Shifted peaks show how many matches are chance.
    """
    pairs = [(np.log(a), np.log(b)) for a, b in zip(tall[::2], tall[1::2], strict=True) if len(a) and len(b)]
    limits = np.geomspace(*_SCATTER_RANGE, 100)
    excess = np.zeros(len(limits))
    for first, second in pairs:
        for shift, sign in ((0, 1), (_DECOY_SHIFT, -1)):
            distances = np.abs(first[:, None] + shift - second).min(axis=1)
            excess += sign * (distances[:, None] <= limits).sum(axis=0)
    return float(limits[np.argmax(excess >= excess.max() / 2)] if excess.max() >= 10 else limits[0])


def _scale(scatter: float, axis: Array | None) -> Channels:
    """From m/z to cells of the density."""
    local = np.full(len(_KNOTS), scatter)
    if axis is not None:
        logs = np.log1p(axis)
        parts = np.array_split(np.arange(len(axis) - 1), min(20, len(axis) - 1))
        steps = [np.quantile(logs[part + 1] - logs[part], 0.25) for part in parts]
        local = np.maximum(local, 0.7 * np.interp(_KNOTS, [logs[part].mean() for part in parts], steps))
    cells = np.cumsum(_CELLS * _KNOTS[1] / local)
    return lambda mz: np.interp(np.log1p(mz), _KNOTS, cells).astype(np.int64)


def _hills(peaks: Iterable[Spectrum], cells_of: Channels, *, by_height: bool) -> Channels:
    counts = np.zeros(1)
    for mz, intensity in peaks:
        if len(mz):
            counts = covering(counts, cells := cells_of(mz))
            np.add.at(counts, cells, np.sqrt(intensity / np.median(intensity)) if by_height else 1)
    start = int(np.argmax(counts > 0)) - _SLICE
    edges = start + _edges(np.pad(np.trim_zeros(counts), _SLICE))
    return lambda mz: np.searchsorted(edges, cells_of(mz), side="right")


def _edges(counts: Array) -> Array:
    """The first cell of each channel. A hill reaches to the valley, or twice as far as its foot."""
    spread = 0.7 * _CELLS
    density = ndimage.gaussian_filter1d(counts, spread) * spread * np.sqrt(2 * np.pi)  # a lone peak stands 1 high
    tops, found = signal.find_peaks(
        density, distance=_APART, prominence=1e-3, width=0, rel_height=0.98, wlen=500 * _CELLS
    )
    rise, base = found["prominences"], density[tops] - found["prominences"]
    clear = rise > np.maximum(base, 2.5 * np.sqrt(np.maximum(base, 0)))
    clear &= signal.peak_widths(density, tops, wlen=500 * _CELLS)[0] < _WIDEST
    tops, reach = tops[clear], found["widths"][clear].astype(int)
    least = np.zeros(len(counts))
    for top, far in zip(tops, reach, strict=True):
        if density[top] > 4:
            foot = least[max(top - far, 0) : top + far]
            np.maximum(foot, max(_STRAGGLERS * density[top], 2), out=foot)
    tops, reach = (values[density[tops] >= least[tops]] for values in (tops, reach))
    valleys = [a + _middle_of_lowest(density[a:b]) for a, b in pairwise(tops)]
    lows, highs = np.maximum(tops - reach, [0, *valleys]), np.minimum(tops + reach, [*valleys, len(counts)])
    slices = np.arange(0, len(counts), _SLICE)
    is_between = np.searchsorted(lows, slices, side="right") == np.searchsorted(highs, slices, side="right")
    return np.unique(np.concatenate([lows, highs, slices[is_between]]))


def _middle_of_lowest(values: Array) -> int:
    return (int(values.argmin()) + len(values) - int(values[::-1].argmin())) // 2
