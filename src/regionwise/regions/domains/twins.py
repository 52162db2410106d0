"""A cut made again from each half of the features, so that the other half can judge it."""

import numpy as np

from regionwise.annotate.markers import counts, rank_sum
from regionwise.arrays import Array, columns_of, group_sums
from regionwise.parallel import each
from regionwise.regions.domains.borders import discriminants
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.cut import Cutter
from regionwise.regions.split import Split
from regionwise.statistics import benjamini_hochberg

LEVEL = 0.001


def judged(components: Components, parent: str, names: list[str], spots: Array, labels: Array) -> Split:
    patch, n_regions = components.patch, labels.max() + 1

    def from_half(half: int) -> tuple[Array, Array, Array]:
        cutter, p_values = Cutter(patch, scores[half]), np.zeros(0)
        fresh = cutter.into(n_regions)
        shared = group_sums(np.eye(n_regions)[labels], np.where(labels >= 0, fresh, -1), fresh.max() + 1)
        if fresh.max() > 0 and patch.values.shape[1] > 1:
            held_out = columns_of(patch.values, slice(1 - half, None, 2))
            compared = (counts if patch.is_counts else rank_sum).compare(held_out, fresh, fresh.max() + 1)
            p_values = np.minimum(compared.p_value.min(axis=0) * (fresh.max() + 1), 1)
        return _relabel(cutter, labels), shared.argmax(axis=1)[fresh] == labels, p_values

    scores = components.of(0), components.of(1)
    again, agreeing, p_values = zip(*each(from_half, (0, 1)), strict=True)
    adjusted = benjamini_hochberg(np.concatenate(p_values) if any(map(len, p_values)) else np.ones(1))
    evidence = np.mean(agreeing, axis=0), float(adjusted.min()), int((adjusted < 0.01).sum())
    return Split(parent, names, spots, labels, np.array(again), *evidence)


def relabelled(components: Components, labels: Array) -> Array:
    """For any method's labels. Spots with a negative one keep it."""
    return np.array([_relabel(Cutter(components.patch, components.of(half)), labels) for half in (0, 1)])


def _relabel(cutter: Cutter, labels: Array) -> Array:
    """Linear discriminants. With so few directions, they cannot learn the noise of the features that they never saw."""
    points = np.hstack([cutter.smoothed, cutter.scores])
    known, n_regions = labels >= 0, labels.max() + 1
    slopes, offsets = discriminants(points, labels, n_regions)
    odds = points @ slopes + offsets + np.log(np.maximum(np.bincount(labels[known], minlength=n_regions), 1))
    return np.where(known, odds.argmax(axis=1), -1)
