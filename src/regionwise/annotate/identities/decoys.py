"""Decoys, which can match by chance alone, and the rate of chance matches that they show.

One kind is an adduct of an element that forms none (Palmer et al. 2017, Nat Methods 14, 57). But such elements move
the listed masses away from the narrow bands in which organic ions lie, and so can match too seldom. The other kind is
the real adduct at a slightly wrong mass, which stays in those bands. The kind that matches more often counts.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regionwise.annotate.identities.adducts import DECOYS, shift
from regionwise.annotate.identities.masses import MassFit, within
from regionwise.core.arrays import Array

TARGET, ELEMENT, SHIFTED = range(3)


def with_decoys(mz: Array, masses: Array, able: dict[str, Array], fit: MassFit, ppm: float) -> pd.DataFrame:
    """All matches: `ion, compound, adduct, error`, their `kind`, the `search` of that kind, and its `n_searches`."""
    window = np.round(fit.near["error"] / (2 * ppm)).astype(int)
    tables = [
        fit.near.assign(
            error=fit.near["error"] - 2 * ppm * window,
            kind=np.where(window == 0, TARGET, SHIFTED),
            search=window,
            n_searches=np.where(window == 0, 1, 2 * fit.n_windows),
        )
    ]
    for search, element in enumerate(DECOYS):
        pairs = within(mz, masses + shift(element, fit.polarity), ppm)
        pairs = pairs.assign(kind=ELEMENT, search=search, n_searches=len(DECOYS))
        tables += [pairs[is_able[pairs["compound"]]].assign(adduct=code) for code, is_able in enumerate(able.values())]
    return pd.concat(tables, ignore_index=True)


def q_values(scores: Array, weights: Array, decoys: Sequence[tuple[Array, Array]]) -> Array:
    """For each target, the least rate of chance matches in any list of the best scores that holds it.

    Each kind of decoy is its scores and weights. One chance match more than they show is assumed, so that n targets
    never have a rate under 1 / n (Barber and Candès 2015, Ann Stat 43, 2055).
    """
    by_chance = np.max([_weight_from(scores, *kind) for kind in decoys], axis=0)
    rates, order = (by_chance + 1) / _weight_from(scores, scores, weights), np.argsort(scores)
    rates[order] = np.minimum.accumulate(rates[order])
    return np.minimum(rates, 1)


def _weight_from(limits: Array, scores: Array, weights: Array) -> Array:
    """The weight of the scores that are at or above each limit."""
    order = np.argsort(-scores)
    return np.append(0, np.cumsum(weights[order]))[np.searchsorted(-scores[order], -limits, side="right")]
