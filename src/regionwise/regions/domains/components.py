"""The space in which regions are sought."""

import numpy as np
from scipy import interpolate, linalg, sparse, stats

from regionwise.arrays import Array, Matrix, Sparse, scale_rows, totals, with_data
from regionwise.reduce.sketch import principal_components
from regionwise.spatial.autocorrelation import moran_z

COMPONENTS = 20
_OF_INTENSITIES = 100  # a faint ion can be exact, so more components are searched before the smoothest are kept
_ANY_PATTERN_Z = 4.5  # under 1 shuffled slide in 1,000 passes, even with 100 components
_COMPONENT_Z = 3.0


def of(values: Matrix, is_counts: bool, seed: int, extra: int = 0) -> Array:
    """Principal components of the square roots. They never see the coordinates, so shuffling is a fair null."""
    if not is_counts:
        return principal_components(_root_intensities(values), _OF_INTENSITIES + extra, seed)[0]
    depth = np.maximum(totals(values, axis=1), 1)
    roots = scale_rows(sparse.csr_matrix(values), 1 / depth)
    np.sqrt(roots.data, out=roots.data)
    scores, axes = principal_components(roots, COMPONENTS + extra, seed)
    scores -= _depth_effect(depth, totals(values, axis=0) / depth.sum(), axes)
    return scores - scores.mean(axis=0)


def _root_intensities(values: Matrix) -> Matrix:
    if values.min() < 0:  # already on a scale with additive noise
        return values
    return with_data(values, np.sqrt(values.data)) if sparse.issparse(values) else np.sqrt(values)


def _depth_effect(depth: Array, shares: Array, axes: Array) -> Array:
    """The scores that depth alone would give, since the root of a small count falls short of the root of its mean.

    Left in, a gradient of depth across uniform tissue would pass for regions.
    """
    means, counts = np.geomspace(1e-4, 100, 200), np.arange(200)[:, None]
    root_per_mean = np.sqrt(counts).T @ stats.poisson.pmf(counts, means) / means
    grid = np.geomspace(depth.min(), depth.max() + 1, 32)
    expected = np.outer(grid, shares)
    roots = np.where(
        expected < 100, expected * np.interp(expected, means, root_per_mean[0]), np.sqrt(np.maximum(expected - 0.25, 0))
    )
    return interpolate.make_interp_spline(np.log(grid), roots / np.sqrt(grid)[:, None] @ axes)(np.log(depth))


def with_pattern(scores: Array, graph: Sparse, *, rotate: bool) -> Array:
    """The components with spatial autocorrelation, if any clearly has it. `rotate` takes their MNF components."""
    if not scores.size or moran_z(graph, scores, on_ranks=True).max() < _ANY_PATTERN_Z:
        return scores[:, :0]
    kept = scores[:, moran_z(graph, scores) > _COMPONENT_Z]
    kept = kept / (kept.std() if kept.size else 1)
    if not rotate or kept.shape[1] < 2:
        return kept
    noise = kept.T @ (graph.getnnz(axis=1)[:, None] * kept - graph @ kept) / graph.nnz
    directions = linalg.eigh(kept.T @ kept, noise + 1e-9 * np.trace(noise) * np.eye(len(noise)))[1]
    return kept @ directions[:, ::-1][:, :COMPONENTS]
