"""What the images say about an ion, whatever compound it is matched to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from regionwise.annotate.identities.masses import closeness, within
from regionwise.annotate.isotopes import NEUTRON
from regionwise.core.arrays import Array, Sparse, blocks, dense, unit_rows

# From the main peak, in Da. M+2 runs from sulphur 34, over chlorine 37 and potassium 41, to two atoms of carbon 13.
_SPANS = ((NEUTRON, NEUTRON), (1.9958, 2 * NEUTRON))


@dataclass(frozen=True)
class Peaks:
    """All the peaks of an image, in order of m/z, at a sample of its pixels."""

    mz: Array
    tolerance: Array  # of the gap between two peaks, in Da
    images: Sparse  # peaks x pixels
    around: Sparse  # the same, but the mean of each pixel's neighbours


def structure(peaks: Peaks, ions: Array) -> Array:
    """The correlation of each pixel with its neighbours: 0 for noise, and near 1 for a clear picture."""
    return _compare(peaks.images[ions], peaks.around[ions])[0]


def isotopes(peaks: Peaks, ions: Array) -> tuple[Array, Array]:
    """For M+1 and M+2, as ions x 2: the correlation with the ion's image, and the height over it (NaN if unseen)."""
    found = []
    for lowest, highest in _SPANS:
        mz, tolerance = peaks.mz[ions], peaks.tolerance[ions]
        starts, ends = np.searchsorted(peaks.mz, [mz + lowest - tolerance, mz + highest + tolerance])
        members = np.concatenate([np.arange(0), *map(np.arange, starts, ends)])
        sums = sparse.csr_matrix(
            (np.ones(len(members), np.float32), members, np.append(0, np.cumsum(ends - starts))),
            shape=(len(ions), len(peaks.mz)),
        )
        found.append(_compare(peaks.images[ions], sums @ peaks.images))
    correlations, heights = np.transpose(found, (1, 2, 0))
    return correlations, heights


def partners(peaks: Peaks, ions: Array, shifts: Array, ppm: float, width: float) -> Array:
    """Ions x adducts, from 0 to 1: if the ion is this adduct, how well another ion serves as another of its adducts."""
    mz, support = peaks.mz[ions], np.zeros((len(ions), len(shifts)))
    for own, other in np.argwhere(~np.eye(len(shifts), dtype=bool)):
        first, second, errors = (
            column.to_numpy() for _, column in within(mz - shifts[own] + shifts[other], mz, ppm).items()
        )
        alike = _compare(peaks.images[ions[first]], peaks.images[ions[second]])[0]
        np.maximum.at(support[:, own], first, alike**2 * closeness(errors, 2 * width))
    return support


def _compare(first: Sparse, second: Sparse) -> tuple[Array, Array]:
    """Row by row: the correlation, or 0 if that is negative, and the second's height over the first's."""
    correlations, ratios = np.zeros(first.shape[0]), np.full(first.shape[0], np.nan)
    for rows in blocks(*first.shape):
        one, other = dense(first[rows]).astype(np.float64), dense(second[rows]).astype(np.float64)
        correlations[rows] = np.einsum("ij,ij->i", unit_rows(one), unit_rows(other))
        # Bright pixels count most, since in dim ones the lower peak falls under the instrument's threshold.
        below, above = (np.einsum("ij,ij->i", image, one + other) for image in (one, other))
        np.divide(above, below, out=ratios[rows], where=(above > 0) & (below > 0))
    return correlations.clip(0, 1), ratios
