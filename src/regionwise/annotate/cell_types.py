"""The cell types whose genes stand high among those that a region raises.

The test is hypergeometric, at several lengths of the region's ranked list. It asks only which genes lead, so it holds
even where the region was found from the same counts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from regionwise.core.arrays import Array
from regionwise.genes import Genes
from regionwise.spatial.tiles import pitch, tiles

_LENGTHS = (8, 25, 75, 200)
_FEWEST_GENES = 3
_LEAST_SHARE = 0.2  # of a type's measured genes
_AS_STRONG = 0.6  # of the first type's log p, for a second to share the name
_ENOUGH_MOLECULES = 4


@dataclass(frozen=True)
class Match:
    name: str
    genes: Array  # their places among the features, the most raised first
    measured: int
    sources: list[str]
    p_adjusted: float


def is_widespread(molecules: Array, depth: Array, coordinates: Array) -> bool:
    """Whether half of a region has a quarter of its mean share of these molecules, and not just one corner of it.

    Locations are binned until they expect enough molecules to tell.
    """
    side = np.sqrt(_ENOUGH_MOLECULES / molecules.mean())
    part = tiles(coordinates, side * pitch(coordinates)) if side > 1 else np.arange(len(depth))
    has_them = np.bincount(part, molecules) * depth.sum() > np.bincount(part, depth) * molecules.sum() / 4
    return bool(has_them[part].mean() >= 0.5)


class CellTypes:
    """The lists, cut to one sample's genes. A type with no list for its species takes the other's."""

    def __init__(self, lists: pd.DataFrame, genes: Genes) -> None:
        if genes.species in lists:
            lists = lists[lists[genes.species] | ~lists.groupby("name")[genes.species].transform("any")]
        lists = lists.assign(place=genes.find(lists["gene"])).query("place >= 0")
        self._rows = lists[lists.groupby("name")["place"].transform("nunique") >= _FEWEST_GENES]
        codes, self.names = pd.factorize(self._rows["name"])
        self._members = np.zeros((len(self.names), len(genes.symbols)), bool)
        self._members[codes, self._rows["place"]] = True

    def matches(self, ranked: Array, n_regions: int, level: float) -> list[Match]:
        """At most two types, for the places of a region's raised genes. P-values allow for all regions tried."""
        first = self._best(ranked, n_regions)
        if first is None or first.p_adjusted > level:
            return []
        own = self._members[self.names.get_loc(first.name)]
        second = self._best(ranked[~own[ranked]], n_regions)
        return [first, second] if second and second.p_adjusted <= min(level, first.p_adjusted**_AS_STRONG) else [first]

    def _best(self, ranked: Array, n_regions: int) -> Match | None:
        if not len(self.names):
            return None
        sizes, tries = self._members.sum(axis=1), []
        for leading in (ranked[:length] for length in _LENGTHS):
            hits = self._members[:, leading].sum(axis=1)
            p = stats.hypergeom.sf(hits - 1, self._members.shape[1], sizes, len(leading))
            tries.append(np.where((hits >= _FEWEST_GENES) & (hits >= _LEAST_SHARE * sizes), p, np.inf))
        length, best = np.unravel_index(np.argmin(tries), np.shape(tries))
        if np.isinf(p_value := tries[length][best]):
            return None
        genes = ranked[: _LENGTHS[-1]][self._members[best, ranked[: _LENGTHS[-1]]]]
        used = self._rows[(self._rows["name"] == self.names[best]) & self._rows["place"].isin(genes)]
        adjusted = p_value * np.size(tries) * n_regions
        return Match(self.names[best], genes, int(sizes[best]), sorted(set(used["source"])), float(adjusted))
