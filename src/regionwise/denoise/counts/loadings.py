"""Empirical Bayes shrinkage of the genes' loadings: rare or flat genes borrow little from the factors."""

import numpy as np
from scipy import special

from regionwise.core.arrays import Array

_STRENGTHS = np.append(0, np.geomspace(0.003, 3000, 25))
_GROUPS = 10
_EM_STEPS = 8
LEVEL = 0.04


def shrink(scores: Array, abundance: Array) -> Array:
    """Posterior means of genes x factors `scores` that have unit noise.

    A score's signal has variance g * h: h for its factor, and g for its gene. The prior of g is learnt among
    genes of similar abundance.
    """
    squares = scores**2
    variances = 1 + np.outer(_STRENGTHS, _factor_strengths(squares)).astype(np.float32)
    evidence = special.softmax(-0.5 * (squares @ (1 / variances).T + np.log(variances).sum(axis=1)), axis=1) + 1e-30
    for genes in np.array_split(np.argsort(abundance, kind="stable"), max(1, min(_GROUPS, len(scores) // 100))):
        posterior = evidence[genes]
        for _ in range(_EM_STEPS):
            posterior = evidence[genes] * (posterior.mean(axis=0) + 1e-4)
            posterior /= posterior.sum(axis=1, keepdims=True)
        evidence[genes] = posterior
    return scores * (evidence @ (1 - 1 / variances))


def has_pattern(scores: Array) -> Array:
    """Whether a gene's scores exceed noise, by a chi-square that weighs each factor by how much genes use it."""
    strengths = _factor_strengths(scores**2)
    weights = strengths / (1 + strengths)
    degrees = weights.sum() ** 2 / (weights**2).sum()
    return scores**2 @ weights / weights.sum() * degrees > special.chdtri(degrees, LEVEL)


def _factor_strengths(squares: Array) -> Array:
    return np.maximum(squares.mean(axis=0) - 1, 1e-3)
