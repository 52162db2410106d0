"""`domains` on several samples at once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from regionwise.arrays import Array, Sparse
from regionwise.reduce.pca import leading_eigenvectors
from regionwise.regions import domains
from regionwise.regions.base import Segmentation
from regionwise.regions.domains import components
from regionwise.spatial.autocorrelation import lag_covariance
from regionwise.spatial.neighbours import neighbour_graph


def detect(
    values: Sparse, coordinates: Sequence[Array], is_counts: bool, n_regions: int | None, seed: int, max_regions: int
) -> Segmentation:
    """`values` holds the samples' rows in turn. Centring each gives a start; the mixture then refines the offsets."""
    samples = np.arange(len(coordinates)).repeat([len(xy) for xy in coordinates])
    graphs = [neighbour_graph(xy) for xy in coordinates]
    scores = components.of(values, is_counts, seed, extra=len(graphs) - 1)  # batches take up components too
    parts = [scores[samples == sample] - scores[samples == sample].mean(axis=0) for sample in range(len(graphs))]
    # Shallow samples show the same contrasts more faintly. The clip spares a sample that has few to show.
    contrasts = np.sqrt(
        [max(lag_covariance(graph, part).sum(), 1e-12) for graph, part in zip(graphs, parts, strict=True)]
    )
    gains = np.clip(np.median(contrasts) / contrasts, 0.5, 2)
    scores = np.vstack([part * gain for part, gain in zip(parts, gains, strict=True)])
    if scores.size:
        scores = scores @ leading_eigenvectors(scores.T @ scores, scores.shape[1])[1]
    return domains.segment(
        scores, sparse.block_diag(graphs, format="csr"), samples, is_counts, n_regions, seed, max_regions
    )
