"""Pearson residuals of counts from depth x gene share, as an operator that keeps the counts sparse."""

import numpy as np

from regionwise.core.arrays import Array, Sparse, totals
from regionwise.reduce.sketch import Centred


class Residuals(Centred):
    """R = (y - d p) / (sqrt(d) * spread). The spread is sqrt(p) for Poisson noise, and more with overdispersion."""

    def __init__(self, counts: Sparse, depth: Array, spread: Array) -> None:
        self.counts, self.depth = counts, depth.astype(np.float32)
        self.shares = gene_shares(counts, depth).astype(np.float32)
        super().__init__(counts.astype(np.float32, copy=False), self.shares, 1 / spread, depth)

    def scores(self, axes: Array) -> Array:
        """Each spot's place along these axes, on a scale that does not depend on its depth."""
        return self.times(axes) / np.sqrt(self.depth)[:, None]


def gene_shares(counts: Sparse, depth: Array) -> Array:
    return np.maximum(totals(counts, axis=0), 0.5) / depth.sum()
