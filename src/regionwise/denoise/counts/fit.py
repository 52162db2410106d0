"""Fit the count model. Held-out molecules choose which factors to keep and how much to smooth each."""

import numpy as np
from scipy import sparse

from regionwise.core.arrays import Array, Sparse
from regionwise.core.parallel import progress
from regionwise.denoise.counts import absence, loadings, noise
from regionwise.denoise.counts.model import CountModel
from regionwise.denoise.residuals import Residuals, gene_shares
from regionwise.prepare.thinning import thin
from regionwise.reduce.sketch import leading_components, orthonormal
from regionwise.spatial.smoothing import smooth

STRENGTHS = (0.0, 1 / 64, 1 / 16, 1 / 4, 1.0, 4.0, 16.0)
KEEP = 0.85
_USUAL_THETA = 30.0  # only weighs the genes while factors are sought
_MIN_Z, _MIN_SLOPE = 3.0, 0.3  # overdispersion alone, which held-out molecules share, gives slopes of 0.1 to 0.2


def fit(
    counts: Sparse, depth: Array, regions: Array, roughness: Sparse, max_rank: int, seed: int
) -> tuple[CountModel, Array]:
    """The model, and the strength of each factor's smoothing. `regions` are numbered from 0."""
    depth = np.maximum(depth, 1).astype(np.float32)
    shares = gene_shares(counts, depth).astype(np.float32)
    spread = np.sqrt(shares * (1 + shares * depth.mean() / _USUAL_THETA))
    # A deep spot says more about itself, so it is pulled less towards its neighbours.
    roughness = sparse.diags(np.minimum(depth.mean() / depth, 4)) @ roughness

    train, test = thin(counts, KEEP, np.random.default_rng(seed))
    training, held_out = Residuals(train, KEEP * depth, spread), Residuals(test, (1 - KEEP) * depth, spread)
    progress("finding factors")
    rank = min(max_rank, *counts.shape)
    components, axes = leading_components(training, rank, seed, oversampling=5)
    axes = orthonormal(loadings.shrink((axes * np.linalg.norm(components, axis=0)).astype(np.float32), shares))
    seen, unseen = training.scores(axes), held_out.scores(axes)
    progress("smoothing the factors")
    kept, strengths, slopes = _choose(seen, unseen, roughness, depth)

    def model_of(residuals: Residuals, factors: Array) -> CountModel:
        factors, weights = factors[:, kept], np.zeros((len(shares), 0), np.float32)
        for strength in np.unique(strengths):
            factors[:, strengths == strength] = smooth(roughness, factors[:, strengths == strength], float(strength))
        if kept.any():
            root_depth = np.sqrt(residuals.depth)[:, None]
            basis = orthonormal(np.hstack([root_depth, factors * root_depth]))[:, 1:]
            scores = residuals.transposed_times(basis)
            relative = spread / residuals.shares * loadings.has_pattern(scores)
            weights = loadings.shrink(scores, shares) * relative[:, None]
            factors = basis / root_depth * np.minimum(slopes, 1)
        model = CountModel.of(residuals.depth, regions, factors, residuals.shares, weights)
        model.theta = noise.dispersion(residuals.counts, model)
        model.scale_factors = absence.scale_factors(residuals.counts, model)
        return model

    model = model_of(Residuals(counts, depth, spread), KEEP * seen + (1 - KEEP) * unseen)
    model.overdispersion = noise.overdispersion(train, test, model_of(training, seen)) / KEEP
    model.normalise(counts)
    return model, strengths


def _choose(seen: Array, unseen: Array, roughness: Sparse, depth: Array) -> tuple[Array, Array, Array]:
    """Which factors predict their held-out twins; and for those, the best smoothing and the share that holds up."""
    rank = seen.shape[1]
    strengths, slopes = np.zeros(rank), np.zeros(rank, np.float32)
    best, improving = np.full(rank, -np.inf), np.ones(rank, bool)
    for strength in STRENGTHS:
        columns = np.flatnonzero(improving)
        smoothed = smooth(roughness, seen[:, columns], strength)
        covariance, variance = depth @ (smoothed * unseen[:, columns]), np.maximum(depth @ smoothed**2, 1e-12)
        z = covariance * np.sqrt((1 - KEEP) / variance)
        improving[columns] = better = z > best[columns]
        strengths[improving], best[improving], slopes[improving] = strength, z[better], (covariance / variance)[better]
    kept = (best > _MIN_Z) & (slopes > _MIN_SLOPE)
    return kept, strengths[kept], slopes[kept]
