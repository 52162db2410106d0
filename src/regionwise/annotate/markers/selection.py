"""P-values for groups that were found in the same data.

A clustering bends its groups towards each feature's noise, which then looks like signal. So each feature is tested
again on labels that the other half of the features gave. A feature that alone defines a region would fail that, and
may pass instead by having a spatial pattern, whose test needs no labels.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import special

from regionwise.annotate.markers.comparison import Comparison
from regionwise.core.arrays import Array

_FOR_PATTERN = 0.1  # of the level; the rest is for the relabelled test
_WORTH_A_LOOK = 1e-4


def corrected(
    plain: Comparison,
    relabelled: Array,
    halves: Array,
    compare: Callable[[Array, Array], Comparison],
    pattern_p: Callable[[Array], Array],
) -> Comparison:
    """`relabelled[h]` are the groups by the features with `halves == h`. Both functions take features' places."""
    honest = np.ones_like(plain.p_value)
    for half, groups in enumerate(relabelled):
        held_out = np.flatnonzero(halves != half)
        sizes = np.bincount(groups[groups >= 0], minlength=len(honest))
        if len(held_out) and np.count_nonzero(sizes) > 1:
            with np.errstate(divide="ignore", invalid="ignore"):  # a group may have lost all its spots
                again = compare(groups, held_out)
            agrees = (again.z * plain.z[:, held_out] > 0) & (sizes[:, None] > 0)
            honest[:, held_out] = np.where(agrees, again.p_value / (1 - _FOR_PATTERN), 1)
    doubted = np.flatnonzero(((plain.p_value < _WORTH_A_LOOK**2) & (honest > _WORTH_A_LOOK)).any(axis=0))
    if len(doubted):
        honest[:, doubted] = np.minimum(honest[:, doubted], pattern_p(doubted) / _FOR_PATTERN)
    p_value = np.clip(honest, plain.p_value, 1)
    z = np.where(p_value > plain.p_value, -np.sign(plain.z) * special.ndtri(p_value / 2), plain.z)
    return replace(plain, p_value=p_value, z=z)
