"""A Gaussian mixture whose covariance model is chosen by BIC, from four of mclust's: VII, VVI, EEE and VVV.

The EM iteration is scikit-learn's, rearranged into a few float32 matrix products.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from regionwise.core.arrays import Array
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.kmeans import euclidean
from regionwise.regions.number import cluster_with_number

MODELS = ("spherical", "diag", "tied", "full")
RIDGE = 1e-4  # of the mean variance; normalised spectra have a singular covariance
TOLERANCE = 1e-3
MAX_STEPS = 100
_MAX_FULL_DIMENSIONS = 1_000


@dataclass(frozen=True)
class Fit:
    model: str
    labels: Array
    bic: float


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    points, models = standardised(tissue.embedding).astype(np.float32), {}

    def cluster(n: int) -> Array:
        start = euclidean(points, n, seed, starts=1)
        candidates = MODELS if points.shape[1] <= _MAX_FULL_DIMENSIONS else MODELS[:2]
        best = min((fit_mixture(points, start, n, model) for model in candidates), key=lambda fit: fit.bic)
        models[n] = best.model
        return best.labels

    found = cluster_with_number(cluster, points, n_regions)
    chosen = n_regions or next(iter(found.search.loc[found.search["chosen"].astype(bool), "n_regions"]), 0)
    found.metadata["covariance"] = models.get(chosen, "none")
    return found


def standardised(points: Array) -> Array:
    """Centred, with a mean variance of 1. One scale for all dimensions leaves the models as they are."""
    centred = points - points.mean(axis=0)
    return centred / (centred.std() or 1)


def fit_mixture(points: Array, start: Array, n_clusters: int, model: str) -> Fit:
    n, d = points.shape
    shared = points**2 if model in ("spherical", "diag") else (points.T @ points).astype(np.float64)
    responsibility, mean_likelihood = (start == np.arange(n_clusters)[:, None]).astype(np.float32), -np.inf
    for _ in range(MAX_STEPS + 1):
        sizes = responsibility.sum(axis=1, dtype=np.float64)[:, None] + 1e-6
        means = responsibility @ points / sizes
        log_density, offset = _DENSITIES[model](points, responsibility, sizes, means, shared, model)
        log_density += np.log(sizes / n).astype(np.float32)
        top = log_density.max(axis=0)
        responsibility = np.exp(np.maximum(log_density - top, -60))  # smaller values would be slow subnormals
        total = responsibility.sum(axis=0)
        responsibility /= total
        previous, mean_likelihood = mean_likelihood, np.mean(top + np.log(total), dtype=np.float64) + offset
        if abs(mean_likelihood - previous) < TOLERANCE:
            break
    covariances = {"spherical": n_clusters, "diag": n_clusters * d, "tied": d * (d + 1) / 2}
    parameters = covariances.get(model, n_clusters * d * (d + 1) / 2) + n_clusters * (d + 1) - 1
    bic = -2 * n * (mean_likelihood - d / 2 * np.log(2 * np.pi)) + parameters * np.log(n)
    return Fit(model, responsibility.argmax(axis=0), float(bic))


# Each gives the log densities as clusters x points, and the mean of any term that all clusters share.


def _diagonal(
    points: Array, weights: Array, sizes: Array, means: Array, squares: Array, model: str
) -> tuple[Array, float]:
    variances = np.maximum(weights @ squares / sizes - means**2, 0) + RIDGE
    if model == "spherical":
        variances[:] = variances.mean(axis=1, keepdims=True)
    linear, quadratic = (means / variances).astype(np.float32), (-0.5 / variances).astype(np.float32)
    constant = -0.5 * (means**2 / variances + np.log(variances)).sum(axis=1, keepdims=True)
    return linear @ points.T + quadratic @ squares.T + constant.astype(np.float32), 0.0


def _tied(points: Array, weights: Array, sizes: Array, means: Array, scatter: Array, model: str) -> tuple[Array, float]:
    whitener, log_determinant = _whitener((scatter - (sizes * means).T @ means) / len(points))
    precision = whitener @ whitener.T
    linear = means @ precision
    constant = -0.5 * (linear * means).sum(axis=1, keepdims=True)
    shared = -0.5 * (np.sum(precision * scatter) / len(points) + log_determinant)
    return linear.astype(np.float32) @ points.T + constant.astype(np.float32), shared


def _full(points: Array, weights: Array, sizes: Array, means: Array, scatter: Array, model: str) -> tuple[Array, float]:
    log_density = np.empty(weights.shape, np.float32)
    for k, mean in enumerate(means.astype(np.float32)):
        members = weights[k] > 1e-7
        scaled = (points[members] - mean) * np.sqrt(weights[k, members, None])
        whitener, log_determinant = _whitener(scaled.T @ scaled / sizes[k])
        white = (points - mean) @ whitener.astype(np.float32)
        log_density[k] = -0.5 * (np.einsum("ij,ij->i", white, white) + log_determinant)
    return log_density, 0.0


def _whitener(covariance: Array) -> tuple[Array, float]:
    # Rounding in float32 can leave an eigenvalue below zero by a millionth of the trace.
    ridge = max(RIDGE, 1e-6 * np.trace(covariance))
    root = np.linalg.cholesky(covariance + ridge * np.eye(len(covariance)))
    return linalg.lapack.dtrtri(root, lower=True)[0].T, 2 * np.log(np.diag(root)).sum()


_DENSITIES = {"spherical": _diagonal, "diag": _diagonal, "tied": _tied, "full": _full}
