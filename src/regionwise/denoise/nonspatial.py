"""The baseline for `counts`: a low-rank count model with no spatial term and one fixed dispersion."""

import numpy as np
from scipy import integrate

from regionwise.core.arrays import Array
from regionwise.denoise.base import Estimate, Slide
from regionwise.denoise.residuals import gene_shares
from regionwise.prepare.counts import MILLION

THETA = 10.0
FLOOR = 0.1


def denoise(slide: Slide, *, seed: int = 0, threads: int = 1) -> Estimate:
    """Shrink the Pearson residuals' singular values optimally, then take the gamma-Poisson posterior mean."""
    depth = np.maximum(slide.depth, 1).astype(np.float32)[:, None]
    counts = slide.dense_cpm("the non-spatial count model") * (depth / MILLION)
    expected = depth * gene_shares(slide.counts, slide.depth).astype(np.float32)
    shrunken, rank = shrink_optimally((counts - expected) / np.sqrt(expected))
    mean = np.maximum(expected + np.sqrt(expected) * shrunken, FLOOR * expected)
    return Estimate(mean * (THETA + counts) / (THETA + mean) * (MILLION / depth), {"rank": rank})


def shrink_optimally(matrix: Array) -> tuple[Array, int]:
    """Gavish and Donoho (2017), for the Frobenius loss, with the noise level from the median singular value."""
    if matrix.shape[0] > matrix.shape[1]:
        shrunken, rank = shrink_optimally(matrix.T)
        return shrunken.T, rank
    ratio = matrix.shape[0] / matrix.shape[1]
    squares, vectors = np.linalg.eigh((matrix @ matrix.T).astype(np.float64))
    scaled = squares / max(np.median(squares), 1e-12) * _marchenko_pastur_median(ratio)
    kept = scaled > (1 + np.sqrt(ratio)) ** 2
    factors = np.sqrt((scaled[kept] - ratio - 1) ** 2 - 4 * ratio) / scaled[kept]
    basis = vectors[:, kept].astype(matrix.dtype)
    return (basis * factors.astype(matrix.dtype)) @ (basis.T @ matrix), int(kept.sum())


def _marchenko_pastur_median(ratio: float) -> float:
    low, high = (1 - np.sqrt(ratio)) ** 2, (1 + np.sqrt(ratio)) ** 2
    x = np.linspace(low, high, 4001)[1:-1]
    mass = integrate.cumulative_trapezoid(np.sqrt((high - x) * (x - low)) / x, x, initial=0)
    return float(np.interp(mass[-1] / 2, mass, x))
