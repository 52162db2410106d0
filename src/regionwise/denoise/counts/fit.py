"""Fit the count model. Held-out molecules choose which factors to keep and how much to smooth each."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from regionwise.arrays import Array, Sparse, blocks, totals
from regionwise.denoise.counts import loadings
from regionwise.denoise.counts.model import CountModel
from regionwise.denoise.residuals import Residuals, gene_shares, orthonormal
from regionwise.metrics.splits import thin
from regionwise.spatial.smoothing import smooth

STRENGTHS = (0.0, 1 / 64, 1 / 16, 1 / 4, 1.0, 4.0, 16.0)
KEEP = 0.85
USUAL_THETA = 30.0  # only weighs the genes while factors are sought
_MIN_Z, _MIN_SLOPE = 3.0, 0.3  # overdispersion alone, which held-out molecules share, gives slopes of 0.1 to 0.2
_EXCESS_SPREAD = 0.1  # prior standard deviation of 1 / theta between genes
_THETA_RANGE = (0.1, 1000.0)


@dataclass(frozen=True)
class Fit:
    model: CountModel
    strengths: Array  # of each factor's smoothing


def fit(counts: Sparse, depth: Array, roughness: Sparse, max_rank: int, seed: int) -> Fit:
    depth = np.maximum(depth, 1).astype(np.float32)
    shares = gene_shares(counts, depth).astype(np.float32)
    spread = np.sqrt(shares * (1 + shares * depth.mean() / USUAL_THETA))
    # A deep spot says more about itself, so it is pulled less towards its neighbours.
    roughness = sparse.diags(np.minimum(depth.mean() / depth, 4)) @ roughness

    seen, unseen = _factors_twice(counts, depth, shares, spread, max_rank, seed)
    kept, strengths, slopes = _choose(seen, unseen, roughness, depth)
    factors = (KEEP * seen + (1 - KEEP) * unseen)[:, kept]
    for strength in np.unique(strengths):
        factors[:, strengths == strength] = smooth(roughness, factors[:, strengths == strength], float(strength))

    weights = np.zeros((len(shares), 0), np.float32)
    if kept.any():
        root_depth = np.sqrt(depth)[:, None]
        basis = orthonormal(np.hstack([root_depth, factors * root_depth]))[:, 1:]
        scores = Residuals(counts, depth, shares, spread).transposed_times(basis)
        weights = loadings.shrink(scores, shares) * (spread / shares * loadings.has_pattern(scores))[:, None]
        factors = basis / root_depth * np.minimum(slopes, 1)
    model = CountModel.of(depth, factors, shares, weights)
    model.theta = _dispersion(counts, model)
    model.normalise(counts)
    return Fit(model, strengths)


def _factors_twice(
    counts: Sparse, depth: Array, shares: Array, spread: Array, max_rank: int, seed: int
) -> tuple[Array, Array]:
    """Each spot's factors from the molecules that defined them, and again from the held-out molecules."""
    train, test = thin(counts, KEEP, np.random.default_rng(seed))
    residuals = Residuals(train, KEEP * depth, gene_shares(train, KEEP * depth), spread)
    _, scores = residuals.svd(max_rank, seed)
    axes = orthonormal(loadings.shrink(scores, shares))
    held_out = Residuals(test, (1 - KEEP) * depth, gene_shares(test, (1 - KEEP) * depth), spread)
    return residuals.times(axes) / np.sqrt(KEEP * depth)[:, None], held_out.times(axes) / np.sqrt((1 - KEEP) * depth)[
        :, None
    ]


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


def _dispersion(counts: Sparse, model: CountModel) -> Array:
    """Each gene's theta from E[y (y - 1) / mu] = mu (1 + 1 / theta), shrunk towards the median of informative genes."""
    pairs = np.zeros(counts.shape[1])
    for rows in blocks(counts.shape[0], counts.nnz // counts.shape[0]):
        block = counts[rows].tocoo()
        repeated = block.data > 1
        spots, genes, y = block.row[repeated] + rows.start, block.col[repeated], block.data[repeated]
        pairs += np.bincount(genes, y * (y - 1) / model.prior_mean(spots, genes), counts.shape[1])
    molecules = np.maximum(totals(counts, axis=0), 1)
    excess, precision = pairs / molecules - 1, molecules**2 / counts.shape[0] / 2
    usual = max(np.median(excess[precision >= np.quantile(precision, 0.8)]), 0)
    shrunken = (precision * excess + usual / _EXCESS_SPREAD**2) / (precision + 1 / _EXCESS_SPREAD**2)
    return (1 / np.clip(shrunken, 1 / _THETA_RANGE[1], 1 / _THETA_RANGE[0])).astype(np.float32)
