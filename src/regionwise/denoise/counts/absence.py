"""Genes that a region lacks. A linear model with a floor cannot reach zero, so the region's own sum corrects it."""

import numpy as np
from scipy import special

from regionwise.core.arrays import BLOCK_VALUES, Array, Sparse, group_sums
from regionwise.denoise.counts.model import CountModel

_SHAPE = 0.5  # of the gamma prior, with mean 1, on a factor that is not 1
# Log Bayes factors. A gene with no pattern needs more, so that independent genes stay independent.
_PATTERNED_EVIDENCE, _FLAT_EVIDENCE = 2.0, 6.0


def scale_factors(counts: Sparse, model: CountModel) -> Array:
    """Genes x regions: the share of the model's mean that was seen, where clearly too little was; otherwise 1."""
    seen = group_sums(counts, model.region, model.region.max() + 1).astype(np.float64)
    expected = np.zeros_like(seen)
    for region in np.unique(model.region):
        members = np.flatnonzero(model.region == region)
        probes = model.at(members[:: 1 + len(members) * counts.shape[1] // BLOCK_VALUES])
        relative = probes.depth @ probes.relative() / probes.depth.sum()
        expected[region] = model.depth[members].sum() * model.shares * relative
    shape, rate = seen + _SHAPE, expected + _SHAPE
    prior = _SHAPE * np.log(_SHAPE) - special.gammaln(_SHAPE)
    evidence = prior + special.gammaln(shape) - shape * np.log(rate) + expected
    needed = np.where(model.loadings.any(axis=1), _PATTERNED_EVIDENCE, _FLAT_EVIDENCE)
    return np.where((evidence > needed) & (seen < expected), shape / rate, 1).T.astype(np.float32)
