"""How sure each location's label is."""

import numpy as np
from scipy import special

from regionwise.arrays import Array, group_sums
from regionwise.regions.domains.patch import Patch
from regionwise.spatial.neighbours import averaging

_MIXED = 0.25
_BLURRED = 0.5


def of(patch: Patch, points: Array, labels: Array, agreement: Array) -> dict[str, Array]:
    """`confidence` and `boundary`.

    Place a location on the line from its region's centre (0) to another's (1), and take the largest such share.
    Its margin falls from 1 to 0 at halfway. Confidence is the mean of its margin and of its like neighbours',
    lowered where other cuts disagree, along a gradient, and where its own counts are too few to tell.
    A boundary location touches a region that it is a quarter of the way to.
    """
    graph = patch.graph
    n_regions, own = labels.max() + 1, np.arange(len(labels))
    members = np.eye(n_regions, dtype=np.float32)[labels]
    centres = group_sums(points, labels, n_regions) / members.sum(axis=0)[:, None]
    centred = points - centres[labels]
    whitener = np.linalg.inv(np.linalg.cholesky(centred.T @ centred / len(labels) + 1e-3 * np.eye(points.shape[1]))).T
    centred, centres = centred @ whitener, centres @ whitener
    along = centred @ centres.T
    squared_gaps = ((centres[:, None] - centres) ** 2).sum(axis=2)
    shares = (along - along[own, labels][:, None]) / np.maximum(squared_gaps, 1e-12)[labels]
    margin = 1 - np.clip(2 * shares.max(axis=1), 0, 1)
    neighbour_mean = averaging(graph)
    support = (neighbour_mean @ (members * margin[:, None]))[own, labels]
    confidence = (margin + support) / 2 * (2 + agreement + neighbour_mean @ agreement) / 4
    if n_regions > 1:
        confidence *= 1 - _BLURRED * _blur(shares, labels)
    if patch.is_counts and n_regions > 1:
        confidence *= _told_by_counts(patch, labels)
    touches = (graph @ members > 0) & (members == 0)
    return {"confidence": confidence, "boundary": (touches & (shares > _MIXED)).any(axis=1)}


def _blur(shares: Array, labels: Array) -> Array:
    """How evenly a spot's region is spread along the line to the rival that it is most spread towards: 0 to 1."""
    variances = group_sums(shares**2, labels, labels.max() + 1) / np.bincount(labels)[:, None]
    return np.minimum(12 * variances.max(axis=1), 1)[labels]  # an even spread has a variance of 1 / 12


def _told_by_counts(patch: Patch, labels: Array) -> Array:
    """How much better than a coin a spot's own number of counts could tell its region from the most similar one."""
    sums = group_sums(patch.values, labels, labels.max() + 1).astype(np.float64)
    exposure = np.maximum(sums.sum(axis=1, keepdims=True), 1)
    shares, noise, nearest = sums / exposure, sums / exposure**2, []
    for region, (own, own_noise) in enumerate(zip(shares, noise, strict=True)):
        distances = (((shares - own) ** 2 - noise - own_noise) / np.maximum((shares + own) / 2, 1e-12)).sum(axis=1)
        nearest.append(max(np.delete(distances, region).min(), 0))
    return special.erf(np.sqrt(patch.depth * np.array(nearest)[labels] / 8))
