"""Regions from a few labelled locations, by Gaussian process regression on the smoothed embedding.

The report repeats `extend` in `teach.js`, and a browser test holds the two together. docs/methods.md has the equations.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, special
from scipy.spatial.distance import cdist

from regionwise.core.arrays import Array, blocks, group_sums
from regionwise.regions.domains.embedding import Embedded
from regionwise.regions.domains.partition import Partitioner
from regionwise.spatial.smoothing import smooth

STEP = 1 / 64  # to which the points are rounded, so that the page has the very same ones
_DIMENSIONS, _WIDER, _PLACE = 16, 6, 0.2


@dataclass(frozen=True)
class Constants:
    """Those that the page needs too."""

    noise: float = 0.1  # of an example
    anchor_noise: float = 1.0  # of a point that holds the starting map in place
    anchors: int = 100
    most_examples: int = 250
    most_points: int = 2_000  # from which the classes' means and covariance are estimated
    rounds: int = 3
    ridge: float = 0.1
    temperature: float = 2.0
    log_odds: float = 3.0  # of a label being right, for each unit by which its score leads


CONSTANTS = Constants()


@dataclass(frozen=True)
class Space:
    points: Array  # a row per location or bin, in an order that owes nothing to the input's
    rows: Array  # each location's


def space_of(embedded: Embedded) -> Space:
    """The embedding smoothed at two scales, so that a point tells of its surroundings, and a little of its place."""
    fine = Partitioner(embedded.components, embedded.scores)
    both = np.hstack([_unit(fine.smoothed), _unit(smooth(fine.laplacian, fine.scores, _WIDER * fine.strength))])
    axes = np.linalg.eigh(both.T @ both)[1][:, ::-1][:, :_DIMENSIONS]
    points = np.hstack([_unit(both @ axes), _PLACE * _unit(embedded.tissue.coordinates)])
    return Space(np.round(points / STEP) * STEP, embedded.rows)


def _unit(values: Array) -> Array:
    centred = values - values.mean(axis=0, dtype=np.float64)
    return centred / (np.sqrt((centred**2).sum(axis=1).mean()) or 1)


def extend(space: Space, examples: Array, start: Array | None = None) -> tuple[Array, Array]:
    """Each location's class and the confidence in it. `examples` and the map to `start` from have -1 for none."""
    n_classes = max(examples.max(), -1 if start is None else start.max()) + 1
    one_hot, points = np.eye(n_classes + 1, n_classes), space.points  # the row of -1 is zeros
    known, classes = _examples_among_points(space, examples, n_classes)
    if start is None:
        scores = _self_trained(points, known, one_hot[classes])[space.rows]
    else:
        before = group_sums(one_hot[start], space.rows, len(points)) / np.bincount(space.rows)[:, None]
        anchors = np.setdiff1d(np.arange(0, len(points), 1 + len(points) // CONSTANTS.anchors), known)
        noise = np.repeat([CONSTANTS.noise, CONSTANTS.anchor_noise], [len(known), len(anchors)])
        changes = np.vstack([one_hot[classes] - before[known], np.zeros((len(anchors), n_classes))])
        centres = points[np.append(known, anchors)]
        weights = linalg.solve(_kernel(centres, centres) + np.diag(noise), changes, assume_a="pos")
        scores = one_hot[start] + _regression(points, centres, weights)[space.rows]
    lead = np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0] if n_classes > 1 else np.inf
    is_given = examples >= 0
    confidence = np.where(is_given, 1, special.expit(CONSTANTS.log_odds * lead))
    return np.where(is_given, examples, scores.argmax(axis=1)), confidence


def _examples_among_points(space: Space, examples: Array, n_classes: int) -> tuple[Array, Array]:
    """The points that have examples of one class, and that class. Of many, those that are least like one another."""
    rows, painted = np.divmod(np.unique((space.rows * n_classes + examples)[examples >= 0]), n_classes)
    is_plain = np.bincount(rows)[rows] == 1
    step = 1 + is_plain.sum() // CONSTANTS.most_points
    rows, classes = rows[is_plain][::step], painted[is_plain][::step]
    if len(rows) <= CONSTANTS.most_examples:
        return rows, classes
    points, gaps, chosen = space.points[rows], np.full(len(rows), np.inf), []
    for _ in range(CONSTANTS.most_examples):
        chosen.append(farthest := gaps.argmax())
        own = classes == classes[farthest]
        gaps[own] = np.minimum(gaps[own], ((points[own] - points[farthest]) ** 2).sum(axis=1))
    return rows[chosen], classes[chosen]


def _self_trained(points: Array, known: Array, targets: Array) -> Array:
    """The regression labels the tissue, linear discriminants generalise that, and the regression mends their errors."""
    centres = points[known]
    sample = np.vstack([centres, points[:: 1 + len(points) // CONSTANTS.most_points]])
    kernel, m = _kernel(sample, centres), len(known)
    factor = linalg.cho_factor(kernel[:m] + CONSTANTS.noise * np.eye(m))
    scores = kernel @ linalg.cho_solve(factor, targets)
    for _ in range(CONSTANTS.rounds):
        members = np.vstack([targets, np.eye(targets.shape[1])[scores[m:].argmax(axis=1)]])
        slopes, offsets = _discriminants(sample, members)
        trend = special.softmax(sample @ slopes + offsets, axis=1)
        scores = trend + kernel @ (weights := linalg.cho_solve(factor, targets - trend[:m]))
    return special.softmax(points @ slopes + offsets, axis=1) + _regression(points, centres, weights)


def _discriminants(points: Array, members: Array) -> tuple[Array, Array]:
    sizes, dimensions = members.sum(axis=0), points.shape[1]
    means = members.T @ points / np.maximum(sizes, 1)[:, None]
    within = points - members @ means
    covariance = within.T @ within / len(points)
    ridge = CONSTANTS.ridge * np.trace(covariance) / dimensions + STEP**4
    slopes = linalg.solve(covariance + ridge * np.eye(dimensions), means.T, assume_a="pos") / CONSTANTS.temperature
    return slopes, np.where(sizes > 0, -(means * slopes.T).sum(axis=1) / 2, -np.inf)


def _kernel(points: Array, centres: Array) -> Array:
    return np.exp(-cdist(points, centres))


def _regression(points: Array, centres: Array, weights: Array) -> Array:
    return np.vstack([_kernel(points[rows], centres) @ weights for rows in blocks(len(points), len(centres))])
