"""A mass spectrometry image whose spectra stay on disk until they are asked for."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from regionwise.core.arrays import Array
from regionwise.prepare.peaks import Spectrum


@dataclass(frozen=True)
class SpectraFile:
    pixels: Array  # x and y of each spectrum
    is_profile: bool
    read: Callable[[Iterable[int]], Iterator[Spectrum]]  # the spectra of these numbers
    has_one_axis: bool = True
    has_mobility: bool = False  # then a spectrum lists each ion once for every step of ion mobility
    pixel_size: float | None = None  # micrometres
    polarity: str | None = None

    def spectra(self) -> Iterator[Spectrum]:
        return self.read(range(len(self.pixels)))
