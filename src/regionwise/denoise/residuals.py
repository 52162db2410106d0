"""Pearson residuals of counts from depth x gene share, as an operator that keeps the counts sparse."""

import numpy as np
from scipy import linalg

from regionwise.arrays import Array, Sparse, totals
from regionwise.reduce.pca import leading_eigenvectors


class Residuals:
    """R = (y - d p) / (sqrt(d) * spread). The spread is sqrt(p) for Poisson noise, and more with overdispersion."""

    def __init__(self, counts: Sparse, depth: Array, shares: Array, spread: Array) -> None:
        self.counts, self.depth, self.shares = counts, depth.astype(np.float32), shares.astype(np.float32)
        self._root = np.sqrt(np.maximum(depth, 1e-6)).astype(np.float32)[:, None]
        self._spread = spread.astype(np.float32)[:, None]
        self.shape = counts.shape

    def times(self, gene_weights: Array) -> Array:
        weights = gene_weights.astype(np.float32) / self._spread
        return self.counts @ weights / self._root - self._root * (self.shares @ weights)

    def scores(self, gene_weights: Array) -> Array:
        """Each spot's place along these axes, on a scale that does not depend on its depth."""
        return self.times(gene_weights) / self._root

    def transposed_times(self, spot_weights: Array) -> Array:
        weights = spot_weights.astype(np.float32)
        return (self.counts.T @ (weights / self._root) - np.outer(self.shares, self._root.T @ weights)) / self._spread

    def svd(self, rank: int, seed: int, passes: int = 3) -> tuple[Array, Array]:
        """The leading left singular vectors U, and R'U, by randomised subspace iteration."""
        size = min(rank + 10, *self.shape)
        loadings = np.random.default_rng(seed).standard_normal((self.shape[1], size), np.float32)
        for _ in range(passes):
            basis = orthonormal(self.times(loadings))
            loadings = self.transposed_times(basis)
        rotation = leading_eigenvectors(loadings.T @ loadings, rank)[1].astype(np.float32)
        return basis @ rotation, loadings @ rotation


def orthonormal(columns: Array) -> Array:
    return linalg.qr(columns, mode="economic", check_finite=False)[0]


def gene_shares(counts: Sparse, depth: Array) -> Array:
    return np.maximum(totals(counts, axis=0), 0.5) / depth.sum()
