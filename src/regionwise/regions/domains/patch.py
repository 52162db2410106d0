"""The spots that are to be divided: a slide, several slides, or one region."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regionwise.arrays import Array, Matrix, Sparse, totals


@dataclass
class Patch:
    values: Matrix  # raw counts, or normalised intensities
    graph: Sparse  # it joins no spots of different samples
    is_counts: bool
    samples: Array  # each spot's, from 0
    seed: int = 0

    def __len__(self) -> int:
        return self.values.shape[0]

    @cached_property
    def depth(self) -> Array:
        return np.maximum(totals(self.values, axis=1), 1)

    def part(self, spots: Array) -> "Patch":
        samples = np.unique(self.samples[spots], return_inverse=True)[1]
        return Patch(self.values[spots], self.graph[spots][:, spots], self.is_counts, samples, self.seed)
