"""Principal components of the features that neighbours share, from all the features or from half of them.

They are taken within samples. A sample's mean stays in its scores, since it may be its composition.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy import linalg, sparse, special

from regionwise.annotate.spatial_test import spatial_test
from regionwise.core.arrays import Array, Matrix, Sparse, blocks, columns_of, detections, scale_rows, totals
from regionwise.core.parallel import each
from regionwise.prepare.counts import DepthBias
from regionwise.reduce.pca import leading_eigenvectors
from regionwise.reduce.sketch import principal_components
from regionwise.regions.domains.subgraph import Subgraph, within_groups
from regionwise.spatial.autocorrelation import lag_covariance, residual_moments, robust_moran_z


class Components(ABC):
    def __init__(self, tissue: Subgraph, fitted: Array | None = None) -> None:
        """`fitted` are the rows that have a say in the model; by default, all. The others only get scores."""
        self.tissue, self.parameters = tissue, tissue.parameters
        self.fitted = np.arange(len(tissue)) if fitted is None else fitted
        self.core = tissue if fitted is None else tissue.part(fitted)
        self._rows = tissue.thinned(self.fitted)

    @cached_property
    def whole(self) -> Array:
        return self.of(None)

    def weighted(self, half: int | None = None) -> Array:
        """The embedding: each direction by how much of it is signal that neighbours share."""
        scores, core = self.whole if half is None else self.of(half), self.core
        if not scores.size or not core.graph.nnz:
            return (scores if scores.size else np.zeros((len(scores), 1))).astype(np.float32)
        centred = within_groups(scores[self.fitted].astype(np.float64), core.samples)
        if not centred.any():
            return scores.astype(np.float32)
        turned = centred @ (axes := self._spatial_axes(centred))
        signal = np.maximum(lag_covariance(core.graph, turned), 0) / np.maximum(turned.var(axis=0), 1e-300)
        weights = np.sqrt(signal / (signal + self.parameters.residual_noise)) if signal.any() else 1
        weighted = scores @ (axes * weights)
        return (weighted / (weighted.std() or 1)).astype(np.float32)

    @property
    def smoothing(self) -> float:
        """As a multiple of the strength that best predicts a location."""
        return 1

    @abstractmethod
    def of(self, half: int | None) -> Array:
        """`half` takes only the features at even or at odd places."""

    @abstractmethod
    def pattern_p(self) -> float:
        """That no feature has a spatial pattern. It is adjusted for their number."""

    @abstractmethod
    def _spatial_axes(self, centred: Array) -> Array: ...


class GeneComponents(Components):
    @property
    def smoothing(self) -> float:
        return self.parameters.smoothing

    def pattern_p(self) -> float:
        core = self.core
        if not core.graph.nnz or not len(genes := self.genes[: core.parameters.candidates]):
            return 1.0
        counts, least = columns_of(core.values, genes), 1.0
        for own in (core.samples == sample for sample in range(core.samples.max() + 1)):
            least = min(least, spatial_test(counts[own], core.coordinates[own], core.depth[own]).p_value.min())
        return min(least * core.values.shape[1] * (core.samples.max() + 1), 1)

    def _spatial_axes(self, centred: Array) -> Array:
        return np.linalg.eigh(centred.T @ (self.core.graph @ centred))[1]

    def of(self, half: int | None) -> Array:
        wanted = slice(None) if half is None else self.genes % 2 == half
        features = self._standardised[:, wanted]
        if not features.size:
            return np.zeros((len(self.tissue), 0))
        centred = within_groups(features, self.tissue.samples[self._rows])
        size, passes = self.parameters.components, self.parameters.krylov_passes // (1 if half is None else 2)
        axes = principal_components(centred, size, self.tissue.seed, oversampling=0, passes=passes)[1].astype(
            np.float32
        )
        if len(features) == len(self.tissue):
            return features @ axes
        padded = np.zeros((len(self.genes), axes.shape[1]), np.float32)
        padded[wanted] = axes
        parts = blocks(len(self.tissue), len(padded))
        return np.vstack(each(lambda rows: self._scaled(self._logs(rows)) @ padded, parts))

    @cached_property
    def moran_z(self) -> Array:
        """Of each gene's residuals. The mean of the roots favours a pattern that all samples have."""
        core, by_sample = self.core, []
        seen = np.flatnonzero(detections(core.values) >= min(self.parameters.few_molecules, len(core)))
        counts, z = sparse.csr_matrix(columns_of(core.values, seen)), np.zeros(core.values.shape[1])
        for sample in range(core.samples.max() + 1):
            own = core.samples == sample
            depth, graph = core.depth[own], core.graph[own][:, own]
            lagged, squares = residual_moments(counts if own.all() else counts[own], depth, graph)
            by_sample.append(lagged / np.maximum(squares, 1e-12) * len(depth) / np.sqrt(max(graph.nnz / 2, 1)))
        roots = np.mean(np.sign(by_sample) * np.sqrt(np.abs(by_sample)), axis=0)
        z[seen] = roots * np.abs(roots)
        return z

    @cached_property
    def genes(self) -> Array:
        """Those with any weight, the most patterned first."""
        order = np.argsort(-self.moran_z, kind="stable")[: self.parameters.most_genes]
        return order[self.moran_z[order] > self.parameters.least_gene_z]

    @cached_property
    def _standardised(self) -> Array:
        logs = self._logs(self._rows)
        self._mean, self._spread = logs.mean(axis=0), within_groups(logs, self.tissue.samples[self._rows]).std(axis=0)
        return self._scaled(logs)

    def _scaled(self, logs: Array) -> Array:
        given = self.parameters
        logs -= self._mean
        logs /= np.where(self._spread > 0, self._spread, np.inf)
        np.clip(logs, -given.largest_deviation, given.largest_deviation, out=logs)
        logs *= np.interp(self.moran_z[self.genes], [given.least_gene_z, given.full_gene_z], [0, 1]).astype(np.float32)
        return logs

    @cached_property
    def _normalised(self) -> tuple[Sparse, DepthBias]:
        depth, counts = self.tissue.depth, sparse.csr_matrix(columns_of(self.tissue.values, self.genes))
        logs = scale_rows(counts, np.median(depth) / depth)
        np.log1p(logs.data, out=logs.data)
        return logs, DepthBias(totals(counts, axis=0) / depth.sum(), depth)

    def _logs(self, rows: Array | slice) -> Array:
        logs, bias = self._normalised
        return logs[rows].toarray() - bias.at(self.tissue.depth[rows])


class IonComponents(Components):
    def of(self, half: int | None) -> Array:
        values = self.roots if half is None else self.roots[:, half::2]
        if not values.shape[1]:
            return np.zeros((values.shape[0], 0))
        axes = principal_components(values[self._rows], self.parameters.candidates, self.tissue.seed)[1]
        scores = values @ axes
        scores -= scores[self.fitted].mean(axis=0)
        if not scores.size:
            return scores
        centred = within_groups(scores[self.fitted], self.core.samples)
        return scores @ leading_eigenvectors(centred.T @ centred, scores.shape[1])[1]

    def pattern_p(self) -> float:
        return moran_p(self.core, self.whole[self.fitted])

    def _spatial_axes(self, centred: Array) -> Array:
        """The combinations with most variance per unit of the differences between neighbours, as MNF takes them."""
        graph = self.core.graph
        noise = centred.T @ (graph.getnnz(axis=1)[:, None] * centred - graph @ centred) / max(graph.nnz, 1)
        total = centred.T @ centred / len(centred)
        axes = linalg.eigh(total, noise + 1e-9 * np.trace(total) * np.eye(len(noise)))[1]
        return axes[:, ::-1][:, : self.parameters.components]

    @cached_property
    def roots(self) -> Matrix:
        return stabilised(self.tissue.values)


def stabilised(intensities: Matrix) -> Matrix:
    """Their square roots. Negative values are already on a scale with additive noise."""
    if intensities.min() < 0:
        return intensities
    return intensities.sqrt() if sparse.issparse(intensities) else np.sqrt(intensities)  # type: ignore[union-attr]


def moran_p(tissue: Subgraph, scores: Array) -> float:
    """That no column has a spatial pattern."""
    if not tissue.graph.nnz:
        return 1.0
    z = robust_moran_z(tissue.graph, within_groups(scores, tissue.samples))
    return min(special.ndtr(-z).min(initial=1) * max(scores.shape[1], 1), 1)
