"""A mixture of Student's t distributions with a Potts prior, fitted by mean-field EM.

Log counts have about one noise level everywhere, so their regions share a covariance. No such law holds for
intensities, and there each region has its own.
"""

import numpy as np

from regionwise.core.arrays import Array, Sparse, group_sums
from regionwise.regions.domains.subgraph import Subgraph

_LEAST_LOG = np.log(np.finfo(np.float32).tiny) / 2  # smaller numbers only slow the processor


def fit_mixture(points: Array, start: Array, rows: Array, neighbour_mean: Sparse, tissue: Subgraph) -> Array:
    """Locations x regions: each one's probability. Centres and covariances are estimated from `rows` alone."""
    given, labels = tissue.parameters, np.unique(start, return_inverse=True)[1]
    n_regions, dimensions = labels.max() + 1, points.shape[1]
    degrees = given.degrees_of_freedom
    belief, weights = np.eye(n_regions, dtype=np.float32)[labels], np.ones((len(rows), 1), np.float32)
    points = points / (points.std() or 1)
    for _ in range(given.steps if n_regions > 1 else 0):
        distances, log_heights = _fitted(points, rows, belief[rows], weights, tissue)
        odds = log_heights - np.float32((degrees + dimensions) / 2) * np.log1p(distances / np.float32(degrees))
        odds += np.float32(given.potts_beta) * (neighbour_mean @ belief)
        update = odds.argmax(axis=1)
        if not np.bincount(update[rows], minlength=n_regions).all():
            break  # a region would vanish, and the caller asked for this many
        belief = np.exp(np.maximum(odds - np.take_along_axis(odds, update[:, None], axis=1), _LEAST_LOG))
        belief /= (belief @ np.ones(n_regions, np.float32))[:, None]
        weights = (degrees + dimensions) / (degrees + distances[rows])
        labels, changed = update, np.mean(update != labels)
        if changed < given.settled:
            break
    return belief


def _fitted(points: Array, rows: Array, belief: Array, weights: Array, tissue: Subgraph) -> tuple[Array, Array]:
    """Every point's squared Mahalanobis distance from each region, and each region's log density at its centre."""
    own, pull, (n, dimensions) = points[rows], belief * weights, (len(rows), points.shape[1])
    sizes, masses = (part.sum(axis=0, dtype=np.float64) + np.finfo(np.float32).eps for part in (belief, pull))
    centres = (pull.T @ own / masses[:, None]).astype(np.float32)
    ridge = tissue.parameters.ridge_of_counts if tissue.modality.one_covariance else tissue.parameters.ridge_of_spectra
    if tissue.modality.one_covariance:
        scatter = (own * pull.sum(axis=1, keepdims=True)).T @ own - (centres * masses[:, None]).T @ centres
        whitener = _whitener(scatter / n + ridge * np.eye(dimensions))
        white, centres = points @ whitener, centres @ whitener
        distances = _squares(white)[:, None] - 2 * white @ centres.T + _squares(centres)
        return np.maximum(distances, 0), np.log(sizes).astype(np.float32)

    scatters = np.array([_scatter(own, pull[:, k], centre) for k, centre in enumerate(centres)])
    # The pooled covariance counts as one further point for each dimension, which steadies a small region's own.
    covariances = (scatters + dimensions * scatters.sum(axis=0) / n) / (sizes + dimensions)[:, None, None]
    whiteners = [_whitener(covariance + ridge * np.eye(dimensions)) for covariance in covariances]
    affine = np.column_stack([points, np.ones(len(points), np.float32)])  # so that one product also centres them
    distances = [_squares(affine @ np.vstack([w, -centre @ w])) for centre, w in zip(centres, whiteners, strict=True)]
    log_heights = np.log(sizes) + [np.log(np.diag(whitener)).sum() for whitener in whiteners]
    return np.column_stack(distances), log_heights.astype(np.float32)


def _scatter(points: Array, weights: Array, centre: Array) -> Array:
    """Most points have no weight to speak of in any one region."""
    rows = np.flatnonzero(weights > np.finfo(np.float32).resolution)
    weighted = (points[rows] - centre) * np.sqrt(weights[rows, None])
    return weighted.T @ weighted


def _whitener(covariance: Array) -> Array:
    return np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float32)


def _squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def discriminants(points: Array, labels: Array, n_regions: int) -> tuple[Array, Array]:
    """Slopes and offsets that give each region's log likelihood, for one covariance. Negative labels are left out."""
    known = labels >= 0
    sizes = np.maximum(np.bincount(labels[known], minlength=n_regions), 1)
    means = group_sums(points.astype(np.float64), labels, n_regions) / sizes[:, None]
    within = points[known] - means[labels[known]]
    ridge = np.finfo(np.float32).resolution * (points.var() or 1) * np.eye(points.shape[1])
    slopes = np.linalg.solve(within.T @ within / known.sum() + ridge, means.T)
    return slopes, -np.einsum("kd,dk->k", means, slopes) / 2
