"""A reimplementation of BayesSpace's clustering model (Zhao et al. 2021, Nat Biotechnol 39, 1375).

    y_i | z_i = k ~ N(mu_k, (w_i Lambda)^-1),  w_i ~ Gamma(2, 2),  p(z_i) ~ exp(2 gamma * share of agreeing neighbours)

so that errors are t-distributed with 4 degrees of freedom. Gibbs steps draw mu, Lambda and w, Metropolis steps
draw z, and a spot's label is its most frequent one after burn-in. The priors are the package's documented defaults.
"""

import numba
import numpy as np
from sklearn.mixture import GaussianMixture

from regionwise.core.arrays import Array, Sparse, totals
from regionwise.prepare.counts import log_normalise
from regionwise.prepare.variable_genes import most_variable_about_trend
from regionwise.reduce import pca
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.number import cluster_with_number
from regionwise.spatial.neighbours import find_lattice, side_graph

_DEGREES = 4
_MEAN_PRECISION = 0.01
_ALPHA, _BETA = 1, 0.01


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0, iterations: int = 10_000) -> Segmentation:
    """As its authors instruct: 15 components of the 2,000 most variable log-normalised genes."""
    if not tissue.modality.whole_numbers:
        return detect_comparable(tissue, n_regions=n_regions, seed=seed, iterations=iterations)
    logs = log_normalise(tissue.values, totals(tissue.values, axis=1).mean()) / np.float32(np.log(2))
    components = pca.reduce(logs[:, most_variable_about_trend(logs, 2000)], n_components=15, seed=seed)
    return _detect(components, tissue.coordinates, n_regions, seed, iterations)


def detect_comparable(
    tissue: Tissue, *, n_regions: int | None = None, seed: int = 0, iterations: int = 10_000
) -> Segmentation:
    """On the components that MIST uses."""
    return _detect(tissue.embedding, tissue.coordinates, n_regions, seed, iterations)


def _detect(points: Array, coordinates: Array, n_regions: int | None, seed: int, iterations: int) -> Segmentation:
    graph, gamma = side_graph(coordinates), 2.0 if find_lattice(coordinates).kind == "square" else 3.0
    return cluster_with_number(lambda n: sample_labels(points, graph, n, gamma, iterations, seed), points, n_regions)


def sample_labels(points: Array, graph: Sparse, n_regions: int, gamma: float, iterations: int, seed: int) -> Array:
    y, rng = points - points.mean(axis=0, dtype=np.float64), np.random.default_rng(seed)
    n, d = y.shape
    if n_regions == 1:
        return np.zeros(n, int)
    labels = GaussianMixture(n_regions, covariance_type="tied", n_init=3, random_state=seed).fit_predict(y)
    precision, weights, votes = _MEAN_PRECISION * np.eye(d), np.ones(n), np.zeros((n, n_regions), np.int64)
    for iteration in range(iterations):
        membership = (labels == np.arange(n_regions)[:, None]) * weights
        scales, axes = np.linalg.eigh(precision)  # in its axes, the means' posteriors are diagonal
        certainty = _MEAN_PRECISION + membership.sum(axis=1)[:, None] * scales
        rotated = membership @ y @ axes * scales / certainty + rng.normal(size=certainty.shape) / np.sqrt(certainty)
        means = rotated @ axes.T

        residuals = (y - means[labels]) * np.sqrt(weights)[:, None]
        root = _wishart_root(n + _ALPHA, _BETA * np.eye(d) + residuals.T @ residuals, rng)
        precision = root @ root.T
        white, white_means = y @ root, means @ root
        distances = (white**2).sum(axis=1)[:, None] - 2 * white @ white_means.T + (white_means**2).sum(axis=1)
        weights = rng.standard_gamma((d + _DEGREES) / 2, n) * 2 / (distances[np.arange(n), labels] + _DEGREES)

        proposals = (labels + rng.integers(1, n_regions, n)) % n_regions
        _metropolis(labels, proposals, rng.exponential(size=n), weights, distances, graph.indptr, graph.indices, gamma)
        if iteration >= min(1000, iterations // 5):
            votes[np.arange(n), labels] += 1
    return votes.argmax(axis=1)


def _wishart_root(degrees: float, inverse_scale: Array, rng: np.random.Generator) -> Array:
    """R with R R' a Wishart draw, by Bartlett's decomposition."""
    d = len(inverse_scale)
    bartlett = np.tril(rng.normal(size=(d, d)), -1) + np.diag(np.sqrt(rng.chisquare(degrees - np.arange(d))))
    return np.linalg.solve(np.linalg.cholesky(inverse_scale).T, bartlett)


@numba.njit(cache=True)
def _metropolis(
    labels: Array,
    proposals: Array,
    slack: Array,
    weights: Array,
    distances: Array,
    starts: Array,
    ends: Array,
    gamma: float,
) -> None:
    for i in range(len(labels)):
        old, new, agreement = labels[i], proposals[i], 0
        for j in ends[starts[i] : starts[i + 1]]:
            agreement += int(labels[j] == new) - int(labels[j] == old)
        prior = 2 * gamma * agreement / max(starts[i + 1] - starts[i], 1)
        if prior - weights[i] * (distances[i, new] - distances[i, old]) / 2 > -slack[i]:
            labels[i] = new
