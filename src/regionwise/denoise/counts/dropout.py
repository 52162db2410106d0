"""Values that were lost outright, which leave more zeros than counting noise explains."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from regionwise.arrays import Array, Sparse, dense
from regionwise.denoise.counts.fit import USUAL_THETA, Fit
from regionwise.denoise.residuals import gene_shares
from regionwise.denoise.truncated import log_zero_probability
from regionwise.prepare.counts import MILLION

MIN_LOST = 0.05
MAX_VALUES = 30_000_000  # the EM holds several dense matrices
_BURN_IN, _AVERAGED = 3, 5
_PROBE_GENES = 30
_SURE_COUNT = 6


def lost_share(counts: Sparse, depth: Array) -> float:
    """The zeros where an abundant gene should be seen, less what its counts of 1 and 2 imply. The median of genes."""
    shares = gene_shares(counts, depth)
    genes = np.argsort(-shares, kind="stable")[:_PROBE_GENES]
    values, sure = dense(counts[:, genes]), np.outer(depth, shares[genes]) > _SURE_COUNT
    zeros, ones, twos = (((values == count) & sure).sum(axis=0) for count in (0, 1, 2))
    # A gene that is truly off in part of the tissue has many small counts as well.
    excess = (zeros - ones * np.maximum(ones / np.maximum(twos, 1), 1)) / np.maximum(sure.sum(axis=0), 1)
    usable = sure.sum(axis=0) >= 30
    return float(max(np.median(excess[usable]), 0)) if usable.sum() >= 3 else 0.0


def _fill(counts: Sparse, mean: Array, theta: Array, lost: float, rng: np.random.Generator) -> Sparse:
    """One draw of the complete counts: each zero is redrawn with the probability that it is a lost value."""
    observed, zero = counts.toarray(), np.exp(log_zero_probability(mean, theta))
    # Losing a zero changes nothing, so any value may be taken as lost at the same rate.
    redrawn = (observed == 0) & (rng.random(mean.shape) * (lost + (1 - lost) * zero) < lost)
    shape = np.broadcast_to(theta, mean.shape)[redrawn]
    observed[redrawn] = rng.poisson(mean[redrawn] * rng.gamma(shape, 1 / shape))
    return sparse.csr_matrix(observed)


def estimate(
    counts: Sparse, depth: Array, lost: float, fit: Callable[[Sparse, int], Fit], seed: int
) -> tuple[Array, Array, Fit]:
    """Stochastic EM: fit, redraw the lost values, and fit again. Returns the average CPM and prior means."""
    rng, (spots, genes) = np.random.default_rng(seed), np.indices(counts.shape).reshape(2, -1)
    mean, theta = np.outer(depth, gene_shares(counts, depth) / (1 - lost)), np.full(counts.shape[1], USUAL_THETA)
    cpm, means = np.zeros(counts.shape, np.float32), np.zeros(counts.shape, np.float32)
    for step in range(_BURN_IN + _AVERAGED):
        complete = _fill(counts, mean, theta, lost, rng)
        found = fit(complete, seed + step)
        mean, theta = found.model.prior_mean(spots, genes).reshape(counts.shape), found.model.theta
        if step >= _BURN_IN:
            cpm += found.model.cpm(complete) / _AVERAGED
            means += mean / _AVERAGED
    # The redrawn values add to a spot's total, which must stay what the depth allows.
    cpm /= np.maximum(cpm.sum(axis=1, keepdims=True) / MILLION, 1)
    return cpm, means, found
