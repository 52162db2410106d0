"""How well a partition comes back when it is made again from resampled data."""

from functools import cached_property

import numpy as np

from regionwise.core.arrays import Array, group_sums
from regionwise.core.parallel import each
from regionwise.regions.domains.partition import Partitioner


class Resamples:
    def __init__(self, partitioner: Partitioner) -> None:
        self._partitioner = partitioner

    @cached_property
    def _replicates(self) -> list[Partitioner]:
        return each(self._partitioner.resampled, range(self._partitioner.tissue.parameters.resamples))

    def confidence(self, labels: Array) -> Array:
        """The mean probability of the resampled region that is most like each location's own."""

        def kept(replicate: Partitioner) -> Array:
            belief = replicate.belief(labels.max() + 1)
            return belief[np.arange(len(labels)), _jaccard(labels, belief.argmax(axis=1)).argmax(axis=1)[labels]]

        return np.mean(each(kept, self._replicates), axis=0).astype(np.float64)

    def stability(self, n_regions: int) -> Array:
        """Of each k-means cluster: its mean Jaccard index with the resampled one that is most like it."""
        labels = self._partitioner.start(n_regions)
        return np.mean(each(lambda own: _jaccard(labels, own.start(n_regions)).max(axis=1), self._replicates), axis=0)


def _jaccard(labels: Array, others: Array) -> Array:
    shared = group_sums(np.eye(others.max() + 1)[others], labels, labels.max() + 1)
    return shared / np.maximum(shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared, 1)
