"""Principal components of the features that neighbours share, from all the features or from half of them.

They are taken within samples. A sample's mean stays in its scores, since it may be its composition.
"""

from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from regionwise.arrays import Array, Matrix, Sparse, blocks, columns_of, detections, scale_rows, totals
from regionwise.parallel import each
from regionwise.prepare.counts import DepthBias
from regionwise.reduce.pca import leading_eigenvectors
from regionwise.reduce.sketch import principal_components
from regionwise.regions.domains.subgraph import Subgraph, within_groups
from regionwise.spatial.autocorrelation import residual_moments


def components_of(tissue: Subgraph, fitted: Array | None = None) -> "Components":
    """`fitted` are the rows that have a say in the model; by default, all. The others only get scores."""
    return (GeneComponents if tissue.is_counts else IonComponents)(tissue, fitted)


class Components:
    def __init__(self, tissue: Subgraph, fitted: Array | None) -> None:
        self.tissue, self.parameters = tissue, tissue.parameters
        self.fitted = np.arange(len(tissue)) if fitted is None else fitted
        self.core = tissue if fitted is None else tissue.part(fitted)
        self._rows = tissue.thinned(self.fitted)

    @cached_property
    def whole(self) -> Array:
        return self.of(None)

    def of(self, half: int | None) -> Array:
        """`half` takes only the features at even or at odd places."""
        raise NotImplementedError


class GeneComponents(Components):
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

    @cached_property
    def roots(self) -> Matrix:
        return stabilised(self.tissue.values)


def stabilised(intensities: Matrix) -> Matrix:
    """Their square roots. Negative values are already on a scale with additive noise."""
    if intensities.min() < 0:
        return intensities
    return intensities.sqrt() if sparse.issparse(intensities) else np.sqrt(intensities)  # type: ignore[union-attr]


def smoothest_axes(scores: Array, graph: Sparse, n: int) -> Array:
    """The combinations with most variance per unit of the differences between neighbours, as MNF takes them."""
    noise = scores.T @ (graph.getnnz(axis=1)[:, None] * scores - graph @ scores) / max(graph.nnz, 1)
    total = scores.T @ scores / len(scores)
    return linalg.eigh(total, noise + 1e-9 * np.trace(total) * np.eye(len(noise)))[1][:, ::-1][:, :n]
