"""t-SNE (van der Maaten and Hinton 2008), after PCA to 50 components as Rtsne does.

The schedule is scikit-learn's. Its gradient takes most of the MSI study's time, so `forces` has a faster one.
"""

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from regionwise.core.arrays import Array, Matrix, Sparse
from regionwise.core.errors import InputError
from regionwise.core.limits import MAX_TSNE_LOCATIONS
from regionwise.reduce import pca
from regionwise.reduce.tsne.forces import attraction, compact_order, repulsion

_EXAGGERATION = 12
_STAGES = ((250, _EXAGGERATION, 0.5), (750, 1, 0.8))  # steps, exaggeration and momentum
_REGROUP_EVERY = 10


def reduce(
    values: Matrix, coordinates: Array | None = None, *, n_components: int = 2, seed: int = 0, perplexity: float = 30
) -> Array:
    """Equal rows are embedded once, and share the result."""
    if n_components > 3 or values.shape[0] > MAX_TSNE_LOCATIONS:
        raise InputError(f"t-SNE takes at most 3 components and {MAX_TSNE_LOCATIONS:,} locations; use pca or mnf")
    components = pca.reduce(values, n_components=50, seed=seed)
    rounded = np.round(components / (components.std() or 1), 4) + 0.0
    _, first, copies = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    if min(len(first) - 1, components.shape[1]) < n_components:
        return components[:, :n_components]
    distinct = components[first]
    wanted = affinities(distinct, min(perplexity, (len(first) - 1) / 3))
    return _descend(wanted, distinct[:, :n_components] / distinct[:, 0].std() * 1e-4)[copies]


def affinities(points: Array, perplexity: float) -> Sparse:
    """Symmetric, and summing to 1. Each point's Gaussian over its nearest neighbours is bisected to the perplexity."""
    n, k = len(points), min(len(points) - 1, int(3 * perplexity + 1))
    distances, nearest = NearestNeighbors(n_neighbors=k).fit(points).kneighbors()
    beyond = distances.astype(np.float64) ** 2 - distances[:, :1].astype(np.float64) ** 2
    beyond /= np.maximum(beyond.mean(axis=1, keepdims=True), 1e-300)

    low, high = np.full((n, 1), 1e-4), np.full((n, 1), 1e6)
    for _ in range(22):
        total = (weights := np.exp(-(sharpness := np.sqrt(low * high)) * beyond)).sum(axis=1, keepdims=True)
        entropy = np.log(total) + sharpness * (weights * beyond).sum(axis=1, keepdims=True) / total
        is_too_sharp = entropy <= np.log(perplexity)
        low, high = np.where(is_too_sharp, low, sharpness), np.where(is_too_sharp, sharpness, high)
    given = sparse.csr_matrix(((weights / total).ravel(), nearest.ravel(), np.arange(n + 1) * k), shape=(n, n))
    return ((given + given.T) / (2 * n)).astype(np.float32)


def _descend(wanted: Sparse, start: Array) -> Array:
    n, dimensions = start.shape
    places, rate = np.zeros((n, 3), np.float32), max(n / _EXAGGERATION, 200)
    places[:, :dimensions] = start
    for steps, exaggeration, momentum in _STAGES:
        update, gains = np.zeros_like(places), np.ones_like(places)
        for step in range(steps):
            if step % _REGROUP_EVERY == 0:
                order = compact_order(places)
            pull = attraction(places, wanted.indptr, wanted.indices, wanted.data)
            gradient = exaggeration * pull - repulsion(places, order)  # a quarter of it
            gains = np.maximum(np.where(update * gradient < 0, gains + 0.2, gains * 0.8), 0.01)
            update = momentum * update - rate * gains * gradient
            places += update
    return places[:, :dimensions]
