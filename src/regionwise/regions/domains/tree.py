"""Nested subregions: the method again inside each region, with features and components chosen there."""

import heapq
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from regionwise.arrays import Array, group_sums
from regionwise.parallel import each, progress
from regionwise.regions.domains import pattern, twins
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.cut import Cutter
from regionwise.regions.domains.patch import Patch
from regionwise.regions.split import Split

_MOST_PARTS = (6, 4)  # on each level below the regions
_MIN_SPOTS = 8
_ENOUGH = 3.0  # lower than for a slide, since held-out features must then confirm the split
_COMPONENTS = 12
_LETTERS = "abcdfg"  # with an e, a name could be read as a number or a month


@dataclass(order=True)
class _Candidate:
    smallness: int
    name: str
    pattern_z: float
    spots: Array = field(compare=False)
    components: Components = field(compare=False)


def grow(patch: Patch, root: Split, max_subregions: int) -> list[Split]:
    """The root and the splits below it. The largest regions are split first, until there are enough parts."""
    splits, leaves, waiting = [root], root.labels.copy(), list[_Candidate]()
    while 1 < len(root.names) < max_subregions:
        for candidate in each(partial(_candidate, patch, leaves, splits[-1]), range(len(splits[-1].names))):
            if candidate:
                heapq.heappush(waiting, candidate)
        room, split = max_subregions - len(np.unique(leaves)), None
        while waiting and room > 0 and not split:
            split = _split(heapq.heappop(waiting), room + 1)
        if not split:
            break
        leaves[split.spots] = leaves.max() + 1 + split.labels
        splits.append(split)
        progress("region %s has %d parts", split.parent, len(split.names))
    return splits


def _candidate(patch: Patch, leaves: Array, split: Split, label: int) -> _Candidate | None:
    name, spots = split.names[label], split.spots[split.labels == label]
    if len(spots) < 3 * _MIN_SPOTS or _level(name) >= len(_MOST_PARTS):
        return None
    components = Components(patch.part(spots), _COMPONENTS)
    z = pattern.pattern_z(components, _around(patch, spots, leaves))
    return _Candidate(-len(spots), name, z, spots, components) if z > _ENOUGH else None


def _level(name: str) -> int:
    return len(name.lstrip("0123456789"))


def _around(patch: Patch, spots: Array, leaves: Array) -> Array:
    """The mean profile of each part that touches these spots."""
    touching = np.setdiff1d(leaves[patch.graph[spots].indices], leaves[spots])
    groups = np.where(np.isin(leaves, touching), np.searchsorted(touching, leaves), -1)
    exposure = patch.depth if patch.is_counts else np.ones(len(patch))
    return group_sums(patch.values, groups, len(touching)) / group_sums(exposure[:, None], groups, len(touching))


def _split(candidate: _Candidate, most: int) -> Split | None:
    components, most = candidate.components, min(most, _MOST_PARTS[_level(candidate.name)])
    found = Cutter(components.patch, components.whole).search(2, most, _MIN_SPOTS)
    if found.chosen == 1:
        return None
    labels = found.solutions[found.chosen]
    names = [candidate.name + letter for letter in _LETTERS[: labels.max() + 1]]
    split = twins.judged(components, candidate.name, names, candidate.spots, labels)
    split.pattern_z = candidate.pattern_z
    return split if split.p_value < twins.LEVEL else None
