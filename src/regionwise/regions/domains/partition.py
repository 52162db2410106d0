"""Partitions of a subgraph into any number of regions, from its components."""

from collections.abc import Iterator
from copy import copy
from itertools import islice

import numpy as np

from regionwise.core.arrays import Array, Sparse, with_data
from regionwise.regions.base import by_size
from regionwise.regions.domains import kmeans
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.mixture import fit_mixture
from regionwise.regions.domains.offsets import sample_offsets
from regionwise.regions.domains.subgraph import Subgraph, within_groups
from regionwise.spatial.neighbours import averaging
from regionwise.spatial.smoothing import cross_validated_strength, laplacian, smooth


class Partitioner:
    def __init__(self, components: Components, scores: Array, strength: float | None = None) -> None:
        """`scores` are the embedding. Without a `strength` of smoothing, it is cross-validated."""
        self.tissue, self.fitted = tissue, _ = components.tissue, components.fitted
        self.neighbour_mean, self.laplacian = averaging(tissue.graph).astype(np.float32), laplacian(tissue.graph)
        if strength is None:
            best = cross_validated_strength(self.laplacian, within_groups(scores, tissue.samples), tissue.seed)
            strength = float(best * components.smoothing)
        self.strength = strength
        self.laplacian = _edge_preserving(tissue, smooth(self.laplacian, scores, self.strength), self.strength)
        smoothed = smooth(self.laplacian, scores, self.strength)
        offsets = sample_offsets(smoothed, tissue.samples, tissue.parameters)[tissue.samples]
        offsets += (smoothed - offsets)[self.fitted].mean(axis=0)
        self.scores, self.smoothed = scores - offsets, smoothed - offsets
        self._begin(tissue.thinned(self.fitted))

    def _begin(self, rows: Array) -> None:
        # Far points are drawn in, so that a few extreme spots claim no cluster before a layer does.
        radii = np.linalg.norm(self.smoothed, axis=1, keepdims=True)
        self._rows, self._points = rows, self.smoothed / np.sqrt(np.where(radii > 0, radii, 1))
        self._centres: list[Array] = []
        self._path: Iterator[Array] = kmeans.by_splitting(self._points[rows], self.tissue.parameters)

    def start(self, n_regions: int) -> Array:
        """The labels by k-means: fewer than were asked for, if the locations take too few values."""
        self._centres += islice(self._path, max(n_regions - len(self._centres), 0))
        return np.unique(kmeans.nearest(self._points, self._centres[:n_regions][-1]), return_inverse=True)[1]

    def belief(self, n_regions: int) -> Array:
        return fit_mixture(self.smoothed, self.start(n_regions), self._rows, self.neighbour_mean, self.tissue)

    def into(self, n_regions: int) -> Array:
        return by_size(self.belief(n_regions).argmax(axis=1))

    def resampled(self, replicate: int) -> "Partitioner":
        """As if only a share of the locations had been kept, and they had only that share of their molecules.

        A wild bootstrap thins them: it adds part of each location's difference from its neighbours, with a random sign.
        """
        other, rng = copy(self), np.random.default_rng([self.tissue.seed, replicate])
        share = self.tissue.parameters.resampled_share
        signs = rng.choice(np.array([-1, 1], np.float32) * float(np.sqrt(1 / share - 1)), (len(self.scores), 1))
        noise = signs * (self.scores - self.neighbour_mean @ self.scores)
        other.smoothed = self.smoothed + smooth(self.laplacian, noise, self.strength)
        kept = int(np.ceil(share * len(self.fitted)))
        other._begin(self.tissue.thinned(np.sort(rng.choice(self.fitted, kept, replace=False))))
        return other


def _edge_preserving(tissue: Subgraph, smoothed: Array, strength: float) -> Sparse:
    """The Laplacian with weak edges where the smoothed values change fast.

    Strong smoothing, as of cells of mixed types, blurs a border into a band that could pass for a region.
    """
    graph = tissue.graph
    first = np.repeat(np.arange(len(tissue)), np.diff(graph.indptr))
    steps = np.zeros(graph.nnz, np.float32)
    for column in np.ascontiguousarray(smoothed.T):
        steps += (column[first] - column[graph.indices]) ** 2
    usual = np.median(steps) if graph.nnz else 0
    scale = tissue.parameters.sharpening * strength / (usual or np.inf)
    return laplacian(with_data(graph, 1 / (1 + scale * steps)))
