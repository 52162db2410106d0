"""What a region method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array, Matrix, Sparse, dense
from regionwise.core.limits import check_dense_size
from regionwise.core.modality import Modality
from regionwise.regions.split import Split
from regionwise.spatial.neighbours import neighbour_graph


@dataclass
class Tissue:
    """One sample's values and coordinates, with the views of them that methods share. It holds no labels."""

    values: Matrix  # raw counts, or normalised intensities
    coordinates: Array
    modality: Modality
    reduction: str = "pca"
    n_components: int | None = 30  # None takes the reduction's own default
    variable_fraction: float = 0.8
    perplexity: float = 30
    seed: int = 0
    smoothed: Matrix | None = None  # median-filtered intensities
    known_graph: Sparse | None = None
    samples: Array | None = None  # in a joint run, each location's, from 0
    representation: Array | None = None  # the user's own embedding

    @cached_property
    def graph(self) -> Sparse:
        return neighbour_graph(self.coordinates) if self.known_graph is None else self.known_graph

    @cached_property
    def profiles(self) -> Matrix:
        return self.modality.profiles(self)

    @cached_property
    def embedding(self) -> Array:
        """The space that the papers' methods work in."""
        if self.representation is not None:
            return self.representation
        if self.reduction == "none":
            check_dense_size(self.profiles.shape, "clustering without a reduction", "set regions.reduction to pca")
            return dense(self.profiles)
        options: dict[str, float] = {"n_components": self.n_components} if self.n_components else {}
        if self.reduction == "tsne":
            options["perplexity"] = self.perplexity
        return self.modality.reducer(self.reduction)(self.profiles, self.coordinates, seed=self.seed, **options)


def no_search() -> pd.DataFrame:
    return pd.DataFrame({"n_regions": [], "chosen": []})


@dataclass(frozen=True)
class Embedding:
    scores: Array  # a row per location, or per bin
    bins: Array | None = None  # each location's row, if they were binned


@dataclass
class Segmentation:
    labels: Array  # any integers from 0 up; -1 for a location in no region
    search: pd.DataFrame = field(default_factory=no_search)  # the candidates that the method chose among
    metadata: dict[str, Any] = field(default_factory=dict)  # what it chose, for the record
    columns: dict[str, Array] = field(default_factory=dict)  # further values per location
    alternatives: dict[int, Array] = field(default_factory=dict)  # the labels for other numbers of regions
    splits: list[Split] = field(default_factory=list)  # the tree of subregions, from its root
    halves: Array | None = None  # each feature's half, 0 or 1, in the splits' validation
    embedding: Embedding | None = None  # of a method that makes its own
    finish: Callable[[], None] = lambda: None  # fills in what costs more than the labels, for those who want it


def by_size(labels: Array) -> Array:
    """Renumber from 0 for the largest group. Ties go by first appearance, and -1 stays."""
    assigned = labels >= 0
    _, first, inverse, sizes = np.unique(labels[assigned], return_index=True, return_inverse=True, return_counts=True)
    ranked = np.full(len(labels), -1)
    ranked[assigned] = np.argsort(np.lexsort((first, -sizes)))[inverse]
    return ranked
