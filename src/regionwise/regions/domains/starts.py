"""Starts for the mixture: k-means for 1, 2, 3, ... clusters, each from the last by splitting one cluster.

It draws nothing at random, gives every number in one go, and spares the second that importing scikit-learn takes.
"""

from collections.abc import Iterator

import numpy as np

from regionwise.arrays import Array

_POINTS = 10_000
_TRIED = 3  # the clusters whose split gains most


def by_splitting(points: Array) -> Iterator[Array]:
    """Labels for one cluster, two, and so on, until no cluster can be split."""
    fitted = points[:: 1 + len(points) // _POINTS]
    centres, labels = fitted.mean(axis=0, keepdims=True), np.zeros(len(fitted), int)
    while True:
        yield _nearest(points, centres)[0]
        splits = [(j, *_halve(fitted[labels == j] - centre)) for j, centre in enumerate(centres)]
        splits = sorted((split for split in splits if split[2] < 0), key=lambda split: split[2])[:_TRIED]
        if not splits:
            return
        starts = (np.vstack([np.delete(centres, j, axis=0), centres[j] + halves]) for j, halves, _ in splits)
        centres, labels, _ = min((_lloyd(fitted, start, 50) for start in starts), key=lambda fit: fit[2])


def _halve(centred: Array) -> tuple[Array, float]:
    """Two centres, begun along the main axis, and the change in the sum of squares."""
    if len(centred) < 2 or not np.ptp(centred, axis=0).any():
        return centred[:2], 0.0
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    step = axes[:, -1] * np.sqrt(variances[-1])
    halves, _, change = _lloyd(centred, np.array([step, -step]), 10)
    return halves, change


def _lloyd(points: Array, centres: Array, steps: int) -> tuple[Array, Array, float]:
    labels, distances = _nearest(points, centres)
    for _ in range(steps):
        members = np.eye(len(centres), dtype=points.dtype)[labels]
        sizes = np.bincount(labels, minlength=len(centres))[:, None]
        centres = np.where(sizes > 0, members.T @ points / np.maximum(sizes, 1), centres).astype(points.dtype)
        previous, (labels, distances) = labels, _nearest(points, centres)
        if np.count_nonzero(labels != previous) <= len(points) // 2000:
            break
    return centres, labels, float(distances[np.arange(len(points)), labels].sum())


def _nearest(points: Array, centres: Array) -> tuple[Array, Array]:
    distances = points @ (-2 * centres.T) + (centres**2).sum(axis=1)  # less each point's own square
    return distances.argmin(axis=1), distances
