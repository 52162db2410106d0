"""Feature-split validation: a partition is made again from each half of the features, and the other half tests it."""

import numpy as np
from scipy import stats

from regionwise.core.arrays import Array, group_sums
from regionwise.core.parallel import each
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.differences import difference_p
from regionwise.regions.domains.mixture import discriminants
from regionwise.regions.domains.partition import Partitioner
from regionwise.regions.split import Split

Halves = list[Partitioner]


def halves_of(components: Components, strength: float | None = None) -> Halves:
    return each(lambda half: Partitioner(components, components.weighted(half), strength), (0, 1))


def validated(halves: Halves, parent: str, names: list[str], spots: Array, labels: Array) -> Split:
    def from_half(half: int) -> tuple[Array, Array]:
        partitioner, rows = halves[half], halves[half].fitted
        fresh = partitioner.start(len(names))
        shared = group_sums(np.eye(len(names))[labels], fresh, fresh.max() + 1)
        held_out = slice(1 - half, None, 2)
        return shared.argmax(axis=1)[fresh] == labels, difference_p(partitioner.tissue, rows, fresh[rows], held_out)

    agreeing, p_values = zip(*each(from_half, (0, 1)), strict=True)
    tested = np.concatenate(p_values)[~np.isnan(np.concatenate(p_values))]
    adjusted = stats.false_discovery_control(tested) if len(tested) else np.ones(1)
    differing = np.count_nonzero(adjusted < halves[0].tissue.parameters.level)
    evidence = np.mean(agreeing, axis=0), float(adjusted.min()), int(differing)
    return Split(parent, names, spots, labels, relabelled(halves, labels), *evidence)


def relabelled(halves: Halves, labels: Array) -> Array:
    """Any method's labels, as each half of the features gives them. Locations with a negative one keep it.

    Linear discriminants have so few directions that they cannot learn the noise of the features that they never saw.
    """
    known, n_regions, again = labels >= 0, labels.max() + 1, []
    sizes = np.maximum(np.bincount(labels[known], minlength=n_regions), 1)
    for partitioner in halves:
        points = np.hstack([partitioner.smoothed, partitioner.scores])
        slopes, offsets = discriminants(points, labels, n_regions)
        again.append(np.where(known, (points @ slopes + offsets + np.log(sizes)).argmax(axis=1), -1))
    return np.array(again)
