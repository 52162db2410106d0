"""Minimum noise fraction (Green et al. 1988): the directions with the most variance per unit of noise.

Noise is a pixel minus the mean of the neighbours that share a side with it. The noise covariance is singular after
normalisation, or with more channels than pixels. So wide data are first reduced to their main directions, and
directions without any noise are left out.
"""

import numpy as np
from scipy import sparse

from regionwise.core.arrays import Array, Matrix, blocks, dense, totals
from regionwise.reduce.pca import leading_eigenvectors, signed
from regionwise.reduce.sketch import Centred, leading_space
from regionwise.spatial.neighbours import averaging, side_graph

MIN_SIGNAL_TO_NOISE = 1.25
_MAX_DIRECTIONS = 200
_PIXELS_PER_DIRECTION = 10
_NULL = 1e-6  # of the largest noise variance; float32 data resolve no less


def reduce(values: Matrix, coordinates: Array, *, n_components: int = 6, seed: int = 0) -> Array:
    """Scores with unit noise variance, the smoothest first."""
    n = values.shape[0]
    roughness = (sparse.identity(n, format="csr") - averaging(side_graph(coordinates))).astype(values.dtype)
    mean, variance, noise = totals(values, axis=0) / n, np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for rows in blocks(*values.shape):
        variance += np.square(dense(values[rows]) - mean.astype(values.dtype)).sum(axis=0)
        noise += np.square(dense(roughness[rows] @ values)).sum(axis=0)
    varies = (noise > 0) & (variance > 1e-10 * n * mean**2)
    if not varies.any():
        return np.zeros((n, 1), values.dtype)
    ratio = np.divide(variance, noise, out=np.zeros_like(noise), where=varies)
    # Where hardly any channel passes alone, the signal may still show in their combinations.
    passing = ratio > MIN_SIGNAL_TO_NOISE
    kept = passing if passing.sum() >= n_components else varies
    scale = np.divide(np.sqrt(n), np.sqrt(noise), out=np.zeros_like(noise), where=kept)

    size = max(n_components, min(_MAX_DIRECTIONS, n // _PIXELS_PER_DIRECTION))
    if kept.sum() > size:
        scores = leading_space(Centred(values, mean, scale), size, seed, keep_passes=False)[1].astype(np.float64)
    else:
        scores = Centred(values, mean).times(sparse.diags(scale, format="csc")[:, kept].toarray()).astype(np.float64)
    residuals = roughness @ scores
    residuals -= residuals.mean(axis=0)
    spread, directions = leading_eigenvectors(residuals.T @ residuals / (n - 1), scores.shape[1])
    usable = spread > _NULL * spread[0]
    white = scores @ (directions[:, usable] / np.sqrt(spread[usable]))
    return (white @ signed(leading_eigenvectors(white.T @ white, n_components)[1])).astype(values.dtype)
