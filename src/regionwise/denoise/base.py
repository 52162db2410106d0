"""What a denoising method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from threadpoolctl import threadpool_limits

from regionwise import regions
from regionwise.core.arrays import Array, Sparse
from regionwise.core.limits import check_dense_size
from regionwise.denoise import METHODS
from regionwise.modalities import COUNTS
from regionwise.prepare.counts import counts_per_million
from regionwise.regions.base import Tissue
from regionwise.spatial.neighbours import neighbour_graph


@dataclass
class Slide:
    counts: Sparse
    depth: Array  # each spot's total, over these genes and any that were left out
    coordinates: Array
    regions: Callable[[], Array]  # labels from 0 up, -1 for isolated; called only by methods that use them
    known_graph: Sparse | None = None

    @cached_property
    def graph(self) -> Sparse:
        return neighbour_graph(self.coordinates) if self.known_graph is None else self.known_graph

    def dense_cpm(self, method: str) -> Array:
        check_dense_size(self.counts.shape, method, "set impute.method to counts")
        return counts_per_million(self.counts, self.depth).toarray()


@dataclass
class Estimate:
    values: Array | Callable[[], Array]  # spots x genes in CPM, or a function that builds them when asked
    metadata: dict[str, Any] = field(default_factory=dict)
    model: Any = None  # a fitted model that can stand in for values too many to store

    def cpm(self) -> Array:
        if callable(self.values):
            self.values = self.values()
        return self.values


def own_regions(method: str, counts: Sparse, coordinates: Array, seed: int) -> Array:
    """The regions that go with a denoising method, at their defaults."""
    detect = regions.METHODS[METHODS[method].own_regions or "domains"].load()
    with threadpool_limits(1):
        return detect(Tissue(counts, coordinates, COUNTS, seed=seed), n_regions=None, seed=seed).labels
