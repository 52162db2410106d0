"""Whether a patch has any spatial pattern. The components here never see the coordinates, so the test is fair."""

import numpy as np
from scipy import sparse, special

from regionwise.arrays import Array, blocks, columns_of, dense, detections, group_sums, totals, with_data
from regionwise.parallel import each
from regionwise.reduce.sketch import orthonormal, principal_components
from regionwise.regions.domains.components import Components, within_samples
from regionwise.regions.domains.patch import Patch
from regionwise.spatial.autocorrelation import robust_moran_z
from regionwise.statistics import robust_deviation

ENOUGH = 4.2  # standard deviations; under 1 shuffled slide in 500 passes, even with 100 components
_GENES, _COMPONENTS = 600, 10
_FITTED_SPOTS = 10_000
_OUTLYING = 4  # robust deviations


def pattern_z(components: Components, outside: Array | None = None) -> float:
    """`outside` holds the mean profiles of the regions around the patch. Mixing with them at its edge is no pattern."""
    patch = components.patch
    if patch.graph.nnz == 0:
        return 0.0
    scores = _of_counts(patch, outside) if patch.is_counts else _of_intensities(components, outside)
    if not scores.size:
        return 0.0
    scores = within_samples(scores, patch.samples)
    return float(max(robust_moran_z(patch.graph, scores).max(), *(_island_z(patch, column) for column in scores.T)))


def _of_counts(patch: Patch, outside: Array | None) -> Array:
    """Pearson residuals of the most dispersed genes. At any depth and any overdispersion, their mean is zero."""
    counts, depth = sparse.csr_matrix(patch.values), patch.depth
    shares = totals(counts, axis=0) / depth.sum()
    squares = (1 / depth).astype(np.float32) @ with_data(counts, counts.data**2) - shares**2 * depth.sum()
    # Rare genes are dispersed by chance, so the excess counts in its own standard errors.
    excess = squares / np.maximum(shares * len(patch), 1e-12) - 1
    excess /= np.sqrt(2 + np.mean(1 / depth) / np.maximum(shares, 1e-12))
    usable = np.flatnonzero((detections(counts) >= 3) & (squares > 1e-6 * shares * len(patch)))
    genes = usable[np.argsort(-excess[usable], kind="stable")[:_GENES]]
    if not len(genes):
        return np.zeros((len(patch), 0))
    chosen, spread = sparse.csr_matrix(columns_of(counts, genes)), np.sqrt(squares[genes])
    own = group_sums(chosen, patch.samples, patch.samples.max() + 1) / np.bincount(patch.samples, depth)[:, None]
    known = np.zeros((len(genes), 0), np.float32)
    if outside is not None and len(outside):
        known = orthonormal(((outside[:, genes] - shares[genes]) / spread).T).astype(np.float32)

    def residuals(rows: slice) -> Array:
        root = np.sqrt(depth[rows])[:, None]
        plain = ((dense(chosen[rows]) / root - root * own[patch.samples[rows]]) / spread).astype(np.float32)
        return plain - plain @ known @ known.T

    fitted = residuals(slice(None, None, 1 + len(patch) // _FITTED_SPOTS))
    axes = principal_components(fitted, _COMPONENTS, patch.seed)[1].astype(np.float32)
    if len(fitted) == len(patch):
        return fitted @ axes
    return np.vstack(each(lambda rows: residuals(rows) @ axes, blocks(len(patch), 8 * len(genes))))


def _of_intensities(components: Components, outside: Array | None) -> Array:
    scores, values = components.whole, components.patch.values
    if outside is None or not len(outside) or not scores.size:
        return scores
    mean = totals(values, axis=0) / values.shape[0]
    weights = (outside - mean) / np.maximum(np.abs(outside) + np.abs(mean), 1e-12)
    towards = np.asarray(values @ weights.T.astype(values.dtype), dtype=np.float64)
    known = orthonormal(towards - towards.mean(axis=0))
    return scores - known @ (known.T @ scores)


def _island_z(patch: Patch, score: Array) -> float:
    """A few outlying spots that all touch. They have too few edges to move a sum over the whole patch."""
    spread, best = max(robust_deviation(score), 0.2 * score.std()), 0.0
    for side in (score, -score):
        spots = np.flatnonzero(side > np.median(side) + _OUTLYING * spread)
        touching = patch.graph[spots][:, spots].nnz / 2 if len(spots) >= 5 else 0
        if touching >= max(len(spots), 5):
            # Ten times chance, since noise may be greater in one part of the slide.
            expected = 10 * patch.graph.nnz / 2 * (len(spots) / len(score)) ** 2
            best = max(best, -special.ndtri(max(special.pdtrc(touching - 1, expected), 1e-300)))
    return best
