"""Borders where one location says little: a cell of one type in a mixed region, or a bin of a few molecules."""

import numpy as np

from regionwise.arrays import Array, Sparse, group_sums, product
from regionwise.spatial.neighbours import averaging

_ROUNDS = 4
_INERTIA = 0.7  # log odds in favour of a present label, which shortens borders
_SHARED = 0.7  # of a location's value, at each step of diffusion


def discriminants(points: Array, labels: Array, n_regions: int) -> tuple[Array, Array]:
    """Slopes and offsets that give each region's log likelihood, for one covariance. Negative labels are left out."""
    known = labels >= 0
    sizes = np.maximum(np.bincount(labels[known], minlength=n_regions), 1)
    means = group_sums(points.astype(np.float64), labels, n_regions) / sizes[:, None]
    within = points[known] - means[labels[known]]
    slopes = np.linalg.solve(within.T @ within / known.sum() + 1e-4 * np.eye(points.shape[1]), means.T)
    return slopes, -np.einsum("kd,dk->k", means, slopes) / 2


def settled(evidence: Array, labels: Array, graph: Sparse, steps: int, allowed: Array | None = None) -> Array:
    """Threshold dynamics: each location takes the label with most evidence and support around it. None may vanish."""
    neighbour_mean, present = (_SHARED * averaging(graph)).astype(np.float32), np.bincount(labels) > 0
    support = _INERTIA * np.eye(evidence.shape[1], dtype=np.float32)
    for _ in range(_ROUNDS):
        around = (evidence + support[labels]).astype(np.float32, copy=False)
        for _ in range(steps):
            around = product(neighbour_mean, around) + np.float32(1 - _SHARED) * around
        update = (around if allowed is None else np.where(allowed, around, -np.inf)).argmax(axis=1)
        if not np.bincount(update, minlength=len(present))[: len(present)][present].all():
            break
        labels = update
    return labels
