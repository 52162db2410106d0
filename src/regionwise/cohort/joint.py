"""`domains` on several samples at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from regionwise.arrays import Array, Sparse
from regionwise.errors import InputError
from regionwise.reduce.pca import leading_eigenvectors
from regionwise.regions import domains
from regionwise.regions.base import Segmentation
from regionwise.regions.domains import components
from regionwise.spatial.autocorrelation import lag_covariance
from regionwise.spatial.neighbours import neighbour_graph

_SAME_ION = 0.05  # Da; a channel is named by its mean m/z, which differs a little between files


def shared_features(names: Sequence[pd.Index], is_counts: bool) -> list[Array]:
    """For each sample, the positions of the features that all samples have, in the first one's order."""
    found = [index.get_indexer(names[0]) for index in names]
    masses = [pd.Index(pd.to_numeric(index, errors="coerce")) for index in names]
    if not is_counts and all(mz.is_monotonic_increasing and mz.is_unique for mz in masses):
        found = [mz.get_indexer(masses[0], method="nearest", tolerance=_SAME_ION) for mz in masses]
    everywhere = np.min(found, axis=0) >= 0
    if everywhere.sum() < 2:
        raise InputError("the samples share fewer than two features; name the genes in the same way in all")
    return [positions[everywhere] for positions in found]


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
