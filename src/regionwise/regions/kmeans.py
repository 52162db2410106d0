"""k-means with the Euclidean distance, or with one minus Pearson's correlation."""

import numpy as np
from sklearn.cluster import KMeans

from regionwise.core.arrays import Array, unit_rows
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.number import cluster_with_number

STARTS = 10


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    return cluster_with_number(lambda n: euclidean(tissue.embedding, n, seed), tissue.embedding, n_regions)


def detect_by_correlation(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    """Between centred spectra of length 1, the squared Euclidean distance is 2 (1 - r).

    A constant spectrum correlates with nothing. It joins the largest cluster.
    """
    units = unit_rows(tissue.embedding)
    return cluster_with_number(lambda n: _without_constant(units, n, seed), units, n_regions)


def euclidean(points: Array, n_clusters: int, seed: int, starts: int = STARTS) -> Array:
    return KMeans(n_clusters, n_init=starts, random_state=seed).fit_predict(points)


def _without_constant(units: Array, n_clusters: int, seed: int) -> Array:
    varies = units.any(axis=1)
    if varies.sum() < n_clusters:
        return np.zeros(len(units), int)
    found = euclidean(units[varies], n_clusters, seed)
    labels = np.full(len(units), np.bincount(found).argmax())
    labels[varies] = found
    return labels
