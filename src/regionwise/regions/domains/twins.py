"""A cut made again from each half of the features, so that the other half can judge it."""

import numpy as np

from regionwise.annotate.markers import counts, rank_sum
from regionwise.arrays import Array, group_sums
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.cut import Cutter
from regionwise.regions.split import Split
from regionwise.statistics import benjamini_hochberg

LEVEL = 0.001


def judged(components: Components, parent: str, names: list[str], spots: Array, labels: Array) -> Split:
    patch, n_regions = components.patch, labels.max() + 1
    cutters, agreeing, p_values = _cutters(components), [], []
    for half, cutter in enumerate(cutters):
        fresh = cutter.into(n_regions)
        shared = group_sums(np.eye(n_regions)[labels], np.where(labels >= 0, fresh, -1), fresh.max() + 1)
        agreeing.append(shared.argmax(axis=1)[fresh] == labels)
        if fresh.max() > 0 and patch.values.shape[1] > 1:
            held_out = patch.values[:, 1 - half :: 2]
            compared = (counts if patch.is_counts else rank_sum).compare(held_out, fresh, fresh.max() + 1)
            p_values.append(np.minimum(compared.p_value.min(axis=0) * (fresh.max() + 1), 1))
    adjusted = benjamini_hochberg(np.concatenate(p_values or [[1.0]]))
    again = np.array([_relabel(cutter, labels) for cutter in cutters])
    evidence = np.mean(agreeing, axis=0), float(adjusted.min()), int((adjusted < 0.01).sum())
    return Split(parent, names, spots, labels, again, *evidence)


def relabelled(components: Components, labels: Array) -> Array:
    """For any method's labels. Spots with a negative one keep it."""
    return np.array([_relabel(cutter, labels) for cutter in _cutters(components)])


def _cutters(components: Components) -> list[Cutter]:
    return [Cutter(components.patch, components.of(half)) for half in (0, 1)]


def _relabel(cutter: Cutter, labels: Array) -> Array:
    """Linear discriminants. With so few directions, they cannot learn the noise of the features that they never saw."""
    points = np.hstack([cutter.smoothed, cutter.scores])
    known, n_regions = labels >= 0, labels.max() + 1
    sizes = np.maximum(np.bincount(labels[known], minlength=n_regions), 1)
    means = group_sums(points.astype(np.float64), labels, n_regions) / sizes[:, None]
    within = points[known] - means[labels[known]]
    slopes = np.linalg.solve(within.T @ within / known.sum() + 1e-4 * np.eye(points.shape[1]), means.T)
    odds = points @ slopes - np.einsum("kd,dk->k", means, slopes) / 2 + np.log(sizes)
    return np.where(known, odds.argmax(axis=1), -1)
