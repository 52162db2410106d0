"""Nested subregions: the method again inside each region, with features and components chosen there."""

from collections import deque

import numpy as np
from scipy import special

from regionwise.annotate import markers
from regionwise.core.arrays import Array
from regionwise.core.parallel import progress
from regionwise.regions.domains import validation
from regionwise.regions.domains.partition import Partitioner
from regionwise.regions.domains.resampling import Resamples
from regionwise.regions.domains.subgraph import Subgraph
from regionwise.regions.split import Split

_LETTERS = "abcdfg"  # one for each part of a split. With an e, a name could be read as a number or a month


def grow(tissue: Subgraph, root: Split, max_subregions: int) -> list[Split]:
    """The root and two levels below it. The larger regions of a level go first, until there are enough parts."""
    splits, n_leaves = [root], len(root.names)
    waiting = deque((root, label) for label in range(n_leaves) if n_leaves > 1)
    while waiting and n_leaves < max_subregions:
        above, label = waiting.popleft()
        most = min(len(_LETTERS), max_subregions - n_leaves + 1)
        if split := _split(tissue, above.names[label], above.spots[above.labels == label], most):
            splits.append(split)
            n_leaves += len(split.names) - 1
            waiting += [(split, label) for label in range(len(split.names)) if above is root]
            progress("region %s has %d parts", split.parent, len(split.names))
    return splits


def _split(tissue: Subgraph, name: str, spots: Array, most: int) -> Split | None:
    """Into the most parts that are all sound. The region's edge has no say, since it mixes with what lies around."""
    region, given = tissue.part(spots), tissue.parameters
    inner = np.flatnonzero(region.graph.getnnz(axis=1) == tissue.graph.getnnz(axis=1)[spots])
    if len(inner) < 2 * given.smallest_part:
        return None
    components = region.modality.embedding(region, inner)
    if (p_value := components.pattern_p()) > given.level:
        return None
    partitioner, halves = Partitioner(components, components.weighted()), None
    resamples = Resamples(partitioner)
    for n_parts in range(most, 1, -1):
        if resamples.stability(n_parts).min() < given.least_jaccard:
            continue
        labels = partitioner.into(n_parts)
        if np.bincount(labels[inner], minlength=n_parts).min() < given.smallest_part:
            continue
        if not _all_marked(components.core, labels[inner]):
            continue
        halves = halves or validation.halves_of(components, partitioner.strength)
        split = validation.validated(halves, name, [name + letter for letter in _LETTERS[:n_parts]], spots, labels)
        if split.p_value < given.level and _all_marked(region, labels, split.relabelled):
            split.pattern_z = as_z(p_value)
            return split
    return None


def _all_marked(tissue: Subgraph, labels: Array, relabelled: Array | None = None) -> bool:
    """Whether each part has a feature that is raised or lowered against its siblings, by the test that users get."""
    halves = np.arange(tissue.values.shape[1]) % 2
    compared = markers.compare_groups(
        tissue.values, tissue.coordinates, labels, labels.max() + 1, tissue.modality, relabelled, halves
    )
    return bool(np.logical_or(*markers.raised_and_lowered(compared)).any(axis=1).all())


def as_z(p_value: float) -> float:
    return float(max(-special.ndtri(max(p_value, np.finfo(float).tiny)), 0))
