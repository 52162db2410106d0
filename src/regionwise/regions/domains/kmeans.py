"""Starts for the mixture: k-means for 1, 2, 3, ... clusters, each from the last by splitting one cluster.

It draws nothing at random, gives every number in one go, and spares the second that importing scikit-learn takes.
"""

from collections.abc import Iterator

import numpy as np

from regionwise.core.arrays import Array
from regionwise.regions.domains.parameters import Parameters


def by_splitting(points: Array, parameters: Parameters) -> Iterator[Array]:
    """The centres of one cluster, two, and so on, until no cluster can be split."""
    centres, labels = points.mean(axis=0, keepdims=True), np.zeros(len(points), int)
    while True:
        yield centres
        splits = [(j, *_halve(points[labels == j] - centre, parameters)) for j, centre in enumerate(centres)]
        splits = sorted((split for split in splits if split[2] < 0), key=lambda split: split[2])
        if not splits:
            return
        starts = [np.vstack([np.delete(centres, j, axis=0), centres[j] + halves]) for j, halves, _ in splits]
        fits = [_lloyd(points, start, parameters) for start in starts[: parameters.splits_tried]]
        centres, labels, _ = min(fits, key=lambda fit: fit[2])


def nearest(points: Array, centres: Array) -> Array:
    return _distances(points, centres).argmin(axis=1)


def _halve(centred: Array, parameters: Parameters) -> tuple[Array, float]:
    """Two centres, begun along the main axis, and the change in the sum of squares."""
    if len(centred) < 2 or not np.ptp(centred, axis=0).any():
        return centred[:2], 0.0
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    step = axes[:, -1] * np.sqrt(variances[-1])
    halves, _, change = _lloyd(centred, np.array([step, -step]), parameters)
    return halves, change


def _lloyd(points: Array, centres: Array, parameters: Parameters) -> tuple[Array, Array, float]:
    labels = nearest(points, centres)
    for _ in range(parameters.steps):
        members = np.eye(len(centres), dtype=points.dtype)[labels]
        sizes = np.bincount(labels, minlength=len(centres))[:, None]
        centres = np.where(sizes > 0, members.T @ points / np.maximum(sizes, 1), centres).astype(points.dtype)
        distances = _distances(points, centres)
        previous, labels = labels, distances.argmin(axis=1)
        if np.count_nonzero(labels != previous) < parameters.settled * len(points):
            break
    return centres, labels, float(distances[np.arange(len(points)), labels].sum())


def _distances(points: Array, centres: Array) -> Array:
    """Squared, and less each point's own square."""
    return points @ (-2 * centres.T) + (centres**2).sum(axis=1)
