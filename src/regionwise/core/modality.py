"""All that differs between kinds of measurement. `regionwise.modalities` has the two kinds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from regionwise.annotate.markers.comparison import Comparison
    from regionwise.core.arrays import Array, Matrix, Sparse
    from regionwise.core.methods import RegionMethod
    from regionwise.regions.base import Tissue
    from regionwise.regions.domains.components import Components

Normalise = Callable[["Sparse", "Sparse"], dict[str, "Sparse"]]
MODALITIES = ("st", "msi")


class Modality(ABC):
    key: str  # as the sample sheet has it

    # Words
    feature: str
    locations: str  # unless the reader knows better
    heading: str  # of a column of features
    prefix: str  # before a feature's name in a sentence
    total: str  # a location's sum
    value_unit: str  # of `displayed`
    denoised: str

    # Layers
    modelled_layer: str | None  # that the statistics work on; None for X
    denoised_layer: str

    # The noise model
    whole_numbers: bool  # which can be summed into bins
    least_dispersion: float
    one_covariance: bool  # whether the noise is alike in all regions
    marker_test: str

    embedding: type[Components]

    @abstractmethod
    def prepare(
        self, values: Sparse, var: pd.DataFrame, table: pd.DataFrame, **settings: Any
    ) -> tuple[Array, Normalise, dict[str, Any]]:
        """The features to keep, a function from the kept values and their graph to layers, and the limits used.

        `table` has a row per location, and gets the reason for each that is dropped.
        """

    @abstractmethod
    def is_raw(self, values: Sparse, normalised: Sparse) -> bool:
        """Whether these are still the values that were normalised."""

    @abstractmethod
    def depth(self, values: Matrix) -> Array:
        """What a feature's modelled value at each location is in proportion to."""

    @abstractmethod
    def homoscedastic(self, values: Matrix, depth: Array, least_sum: float) -> tuple[Array, Matrix, Array]:
        """The features that can be tested, their values with even noise, and the least variance of that noise."""

    @abstractmethod
    def offsets(self, values: Matrix, coordinates: Array, groups: Array) -> Array | None:
        """The size factors that `compare` needs, if any."""

    @abstractmethod
    def compare(self, values: Matrix, groups: Array, n: int, offsets: Array | None, correct_ties: bool) -> Comparison:
        """The marker test, of each of `n` groups against the others."""

    def discounted(self, compared: Comparison, raw: Matrix, groups: Array) -> Comparison:
        """Less the fold changes that come from normalising."""
        return compared

    @abstractmethod
    def profiles(self, tissue: Tissue) -> Matrix:
        """The values that this modality's paper reduces and clusters."""

    @abstractmethod
    def default_space(self, method: RegionMethod, reduction: str | None) -> tuple[str, int | None]:
        """The reduction of that paper, and its size or None for the reduction's own default."""

    @abstractmethod
    def reducer(self, reduction: str) -> Callable[..., Array]:
        """The function behind a reduction's name."""

    @abstractmethod
    def displayed(self, cpm: Array) -> Array:
        """On the field's usual scale."""
