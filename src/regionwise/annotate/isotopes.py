"""Ions that are heavier isotopes of another: one neutron up, with the same image and a likely height."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array, Sparse, dense, totals

NEUTRON = 1.003355  # carbon 13 less carbon 12
_CHARGES, _LONGEST = (3, 2, 1), 5
PER_DALTON = 5.5e-4  # M+1 over M in lipids and peptides, of which carbon is about half the mass
_LOWEST, _HIGHEST = 0.25, 1.8  # times the expected height
_LEAST_CORRELATION = 0.5
_FEWEST_GAPS = 10


def group_isotopes(mz: Array, images: Sparse, tolerance: Array) -> pd.DataFrame:
    """A row per ion, with its `parent` given by its place. `tolerance` is in Da."""
    sample, heights = images.tocsc(), totals(images, axis=0)
    parent, isotope = np.arange(len(mz)), np.zeros(len(mz), int)
    charge, correlation = np.full((2, len(mz)), np.nan)
    order = np.argsort(mz)[: np.count_nonzero(np.isfinite(mz))]
    masses = mz[order]

    def series(first: int, z: int) -> Iterator[tuple[int, float]]:
        last, reach = first, tolerance[first]
        for step in range(1, _LONGEST + 1) if reach < 0.25 / z else ():  # wider, and any channel would do
            wanted = mz[first] + step * NEUTRON / z
            near = order[slice(*np.searchsorted(masses, [wanted - reach, wanted + reach]))]
            if not len(near := near[isotope[near] == 0]):
                return
            ion = near[np.argmin(np.abs(mz[near] - wanted))]
            expected = heights[last] * PER_DALTON * mz[first] * z / step  # as in a Poisson distribution
            is_likely = _LOWEST * expected < heights[ion] < _HIGHEST * expected
            if not is_likely or (alike := _correlation(dense(sample[:, [first, ion]]))) < _LEAST_CORRELATION:
                return
            yield (last := ion), alike

    for first in order:
        for z in _CHARGES if not isotope[first] else ():
            # Peaks a fraction of a Dalton apart may be one that was split, so such a series needs three.
            if len(found := list(series(first, z))) >= (1 if z == 1 else 2):
                ions, alike = map(list, zip(*found, strict=True))
                parent[ions], isotope[ions], correlation[ions] = first, np.arange(len(ions)) + 1, alike
                charge[[first, *ions]] = z
                break
    ratio = np.where(isotope > 0, heights / np.maximum(heights[parent], 1e-30), np.nan)
    columns = {"parent": parent, "isotope": isotope, "charge": charge, "ratio": ratio, "correlation": correlation}
    return pd.DataFrame(columns).astype({"charge": "Int64"})


def grid_step(mz: Array) -> float:
    """The width of the bins, if the values lie on a grid that is even in Da or in ppm. Otherwise 0."""
    mz = np.unique(mz[mz > 0])
    if len(mz) > _FEWEST_GAPS:
        for gaps, unit in ((np.diff(mz), 1), (np.diff(np.log(mz)), np.median(mz))):
            step = np.median(gaps[gaps < 1.5 * gaps.min()])
            steps = gaps[gaps < 20 * step] / step  # in longer gaps, the error of the step adds up
            if len(steps) >= _FEWEST_GAPS and step * unit < 0.9 and np.abs(steps - steps.round()).max() < 0.1:
                return float(step * unit)
    return 0.0


def _correlation(pair: Array) -> float:
    return float(np.corrcoef(pair.T)[0, 1]) if np.ptp(pair, axis=0).all() else 0.0
