"""The locations that are to be divided: a slide, several slides, or one region."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from regionwise.core.arrays import Array, Matrix, Sparse, group_sums
from regionwise.core.modality import Modality
from regionwise.regions.domains.parameters import DEFAULTS, Parameters


@dataclass
class Subgraph:
    values: Matrix  # raw counts, or normalised intensities
    graph: Sparse  # it joins no locations of different samples
    coordinates: Array  # with the samples apart
    modality: Modality
    samples: Array  # each location's, from 0
    seed: int = 0
    parameters: Parameters = DEFAULTS

    def __len__(self) -> int:
        return self.values.shape[0]

    @cached_property
    def depth(self) -> Array:
        return self.modality.depth(self.values)

    def part(self, rows: Array) -> "Subgraph":
        return replace(
            self,
            values=self.values[rows],
            graph=self.graph[rows][:, rows].sorted_indices(),
            coordinates=self.coordinates[rows],
            samples=np.unique(self.samples[rows], return_inverse=True)[1],
        )

    def thinned(self, rows: Array) -> Array:
        """Few enough of these rows to fit a model to."""
        return rows[:: 1 + len(rows) // self.parameters.fitted_locations]

    def location_order(self) -> Array:
        """An order that owes nothing to the input's."""
        return np.lexsort((self.depth, *self.coordinates.T, self.samples))

    def with_features_in_order(self) -> tuple["Subgraph", Array]:
        """Sorted by their values alone, once the locations are in order. Also returns each feature's new place."""
        order = np.argsort(np.sqrt(np.arange(len(self)) + 1.0) @ self.values, kind="stable")
        values = self.values[:, order]
        values = sparse.csr_matrix(values).sorted_indices() if sparse.issparse(values) else values
        return replace(self, values=values), np.argsort(order)


def within_groups(values: Array, groups: Array) -> Array:
    """Less each group's mean."""
    return values - group_means(values, groups).astype(values.dtype)[groups]


def group_means(values: Array, groups: Array) -> Array:
    return group_sums(values, groups, groups.max() + 1) / np.maximum(np.bincount(groups), 1)[:, None]
