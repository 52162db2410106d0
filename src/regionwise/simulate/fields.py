"""Random fields on a grid of pixels, listed row by row."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import fft, linalg
from scipy.spatial.distance import cdist

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.limits import MAX_CHOLESKY_PIXELS
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.covariance import Covariance


def cholesky_factor(rows: int, columns: int, covariance: Covariance) -> Array:
    """Lower triangular L, with L L' the covariance between all pixels."""
    if rows * columns > MAX_CHOLESKY_PIXELS:
        raise InputError(f"a Cholesky factor is limited to {MAX_CHOLESKY_PIXELS:,} pixels; use gaussian_field")
    points = covariance.isotropic(square_lattice(rows, columns))
    matrix = covariance.at(cdist(points, points))
    matrix[np.diag_indices_from(matrix)] *= 1 + 1e-8  # the Gaussian model is singular to working precision
    return linalg.cholesky(matrix, lower=True, overwrite_a=True, check_finite=False)


@lru_cache(maxsize=4)
def _unit_factor(rows: int, columns: int, covariance: Covariance) -> Array:
    return np.asfortranarray(cholesky_factor(rows, columns, covariance), dtype=np.float32)


def correlate_pixels(draws: Array, rows: int, columns: int, covariance: Covariance) -> Array:
    """L Z, in float32. Models that differ only in their sill share one factor."""
    unit = replace(covariance, sill=1.0, nugget=covariance.nugget / covariance.sill)
    return linalg.blas.strmm(np.sqrt(covariance.sill), _unit_factor(rows, columns, unit), draws, lower=True)


def gaussian_field(rows: int, columns: int, covariance: Covariance, rng: np.random.Generator, n: int = 1) -> Array:
    """n independent normal fields as pixels x n, by circulant embedding, which suits grids of any size."""
    margin = covariance.range * (1 if covariance.model == "spherical" else 3)
    shape = [fft.next_fast_len(int(max(side, margin) + margin) + 1) for side in (rows, columns)]
    y, x = np.meshgrid(*(fft.fftfreq(side, 1 / side) for side in shape), indexing="ij")
    wrapped = covariance.at(np.linalg.norm(covariance.isotropic(np.stack([x, y], axis=-1)), axis=-1))
    amplitude = np.sqrt(np.maximum(fft.rfft2(wrapped).real, 0))
    fields = (fft.irfft2(amplitude * fft.rfft2(rng.normal(size=shape)), shape)[:rows, :columns] for _ in range(n))
    return np.column_stack([field.ravel() for field in fields])
