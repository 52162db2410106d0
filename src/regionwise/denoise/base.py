"""What a denoising method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from regionwise.arrays import Array, Sparse
from regionwise.limits import check_dense_size
from regionwise.prepare.counts import counts_per_million
from regionwise.spatial.neighbours import neighbour_graph


@dataclass
class Slide:
    counts: Sparse
    depth: Array  # each spot's total, over these genes and any that were left out
    coordinates: Array
    regions: Callable[[], Array]  # labels from 0 up, -1 for isolated; called only by methods that use them

    @cached_property
    def graph(self) -> Sparse:
        return neighbour_graph(self.coordinates)

    def dense_cpm(self, method: str) -> Array:
        check_dense_size(self.counts.shape, method, "use larger bins")
        return counts_per_million(self.counts, self.depth).toarray()


@dataclass
class Estimate:
    values: Array  # spots x genes, in CPM
    facts: dict[str, Any] = field(default_factory=dict)
    # From a model of the counts: E[log2(CPM + 1) | count > 0] at given spots and genes, which the holdout asks for.
    given_nonzero: Callable[[Array, Array], Array] | None = None

    def cpm(self) -> Array:
        return self.values
