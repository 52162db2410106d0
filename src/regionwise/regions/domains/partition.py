"""Partitions of a subgraph into any number of regions, from its components."""

from collections.abc import Iterator
from copy import copy
from itertools import islice

import numpy as np

from regionwise.arrays import Array, Sparse, with_data
from regionwise.regions.base import by_size
from regionwise.regions.domains import kmeans
from regionwise.regions.domains.components import Components, smoothest_axes
from regionwise.regions.domains.mixture import fit_mixture
from regionwise.regions.domains.offsets import sample_offsets
from regionwise.regions.domains.subgraph import Subgraph, within_groups
from regionwise.spatial.autocorrelation import lag_covariance
from regionwise.spatial.neighbours import averaging
from regionwise.spatial.smoothing import cross_validated_strength, laplacian, smooth


class Partitioner:
    def __init__(self, components: Components, half: int | None = None, strength: float | None = None) -> None:
        """`half` takes only that half of the features. Without a `strength` of smoothing, it is cross-validated."""
        self.tissue, self.fitted = tissue, _ = components.tissue, components.fitted
        self.neighbour_mean, self._laplacian = averaging(tissue.graph).astype(np.float32), laplacian(tissue.graph)
        scores = _weighted(components.whole if half is None else components.of(half), components)
        if strength is None:
            best = cross_validated_strength(self._laplacian, within_groups(scores, tissue.samples), tissue.seed)
            strength = float(best * (tissue.parameters.smoothing if tissue.is_counts else 1))
        self.strength = strength
        self._laplacian = _edge_preserving(tissue, smooth(self._laplacian, scores, self.strength), self.strength)
        smoothed = smooth(self._laplacian, scores, self.strength)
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
        other.smoothed = self.smoothed + smooth(self._laplacian, noise, self.strength)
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


def _weighted(scores: Array, components: Components) -> Array:
    """Each direction by how much of it is signal that neighbours share."""
    core, given = components.core, components.parameters
    if not scores.size or not core.graph.nnz:
        return (scores if scores.size else np.zeros((len(scores), 1))).astype(np.float32)
    centred = within_groups(scores[components.fitted].astype(np.float64), core.samples)
    if not centred.any():
        return scores.astype(np.float32)
    if core.is_counts:
        axes = np.linalg.eigh(centred.T @ (core.graph @ centred))[1]
    else:
        axes = smoothest_axes(centred, core.graph, given.components)
    turned = centred @ axes
    signal = np.maximum(lag_covariance(core.graph, turned), 0) / np.maximum(turned.var(axis=0), 1e-300)
    weights = np.sqrt(signal / (signal + given.residual_noise)) if signal.any() else 1
    weighted = scores @ (axes * weights)
    return (weighted / (weighted.std() or 1)).astype(np.float32)
