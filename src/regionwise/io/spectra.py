"""A mass spectrometry image whose spectra stay on disk until they are asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from regionwise.arrays import Array


@dataclass(frozen=True)
class SpectraFile:
    pixels: Array  # x and y of each spectrum
    is_profile: bool
    spectra: Callable[[], Iterator[tuple[Array, Array]]]  # m/z and intensities; each call starts again
