"""Locations that are too shallow to stand alone, or too many, are pooled into tiles for the fit.

Each location then takes its tile's label, and those near a border are decided again from their own molecules.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from regionwise.arrays import Array, group_sums, pooled, product
from regionwise.regions.domains import borders
from regionwise.regions.domains.patch import Patch
from regionwise.regions.split import Split
from regionwise.spatial.neighbours import contracted
from regionwise.spatial.tiles import centres, pitch, renumbered, tiles

MOST_TILES, _FEWEST_TILES = 100_000, 2_000
_DEEP_ENOUGH = 200  # counts
_PROBES = 100_000


def tile_side(patch: Patch) -> int:
    """In locations; 1 for no pooling."""
    if not patch.is_counts:
        return 1
    for_depth = np.sqrt(min(_DEEP_ENOUGH / patch.depth.mean(), len(patch) / _FEWEST_TILES))
    return int(max(for_depth, np.ceil(np.sqrt(len(patch) / MOST_TILES))))


class Tiles:
    def __init__(self, patch: Patch, coordinates: Array, side: int) -> None:
        """The samples of a joint run lie apart in `coordinates`."""
        self._fine, self._coordinates, self._side = patch, coordinates, side
        self.of = renumbered(tiles(coordinates, side * pitch(coordinates)) * (patch.samples.max() + 1) + patch.samples)
        samples = np.zeros(self.of.max() + 1, int)
        samples[self.of] = patch.samples
        self.patch = Patch(pooled(patch.values, self.of), contracted(patch.graph, self.of), True, samples, patch.seed)
        self._centres = centres(coordinates, self.of)

    def spread(self, splits: list[Split], root_labels: Array) -> list[Split]:
        """The tree, from tiles to locations."""
        members, spread = {"": np.arange(len(self.of))}, list[Split]()
        for split in splits:
            spots = members[split.parent]
            owner = self._owners(spots, split.spots)
            labels = self.refined(spots, split.spots, split.labels) if split.parent else root_labels
            members |= {name: spots[labels == label] for label, name in enumerate(split.names)}
            agreement = None if split.agreement is None else split.agreement[owner]
            spread.append(
                replace(split, spots=spots, labels=labels, relabelled=split.relabelled[:, owner], agreement=agreement)
            )
        return spread

    def refined(self, spots: Array, parts: Array, labels: Array) -> Array:
        """The labels of these locations, from those of the tiles `parts`."""
        n_regions, owner = labels.max() + 1, self._owners(spots, parts)
        members, fine = np.eye(n_regions, dtype=np.float32)[labels], labels[owner]
        near = self.patch.graph[parts][:, parts] @ members + members > 0
        band = np.flatnonzero((near.sum(axis=1) > 1)[owner])
        if not len(band):
            return fine
        groups = np.full(len(self.patch), -1)
        groups[parts] = labels
        sums = group_sums(self.patch.values, groups, n_regions).astype(np.float64)
        usual = (sums.sum(axis=0) + 1) / (sums.sum() + sums.shape[1])
        # Log ratios of the genes' shares, drawn towards 0 for a gene with few molecules.
        weights = np.log((sums + 5) / (sums.sum(axis=1, keepdims=True) * usual + 5)).T
        weights = (weights - usual @ weights).astype(np.float32)

        def scores(rows: Array) -> Array:
            return product(self._fine.values[rows], weights) / np.sqrt(self._fine.depth[rows, None], dtype=np.float32)

        probes = slice(None, None, 1 + len(spots) // _PROBES)
        slopes, offsets = borders.discriminants(scores(spots[probes]), fine[probes], n_regions)
        evidence = scores(spots[band]) @ slopes.astype(np.float32) + offsets.astype(np.float32)
        graph = self._fine.graph[spots[band]][:, spots[band]]
        fine[band] = borders.settled(evidence, fine[band], graph, 1 + self._side**2 // 6, near[owner[band]])
        return fine

    def _owners(self, spots: Array, parts: Array) -> Array:
        """Each location's tile as a place in `parts`: its own or, if it has crossed a border, the nearest."""
        places = np.full(len(self.patch), -1)
        places[parts] = np.arange(len(parts))
        owner = places[self.of[spots]]
        if (moved := owner < 0).any():
            owner[moved] = KDTree(self._centres[parts]).query(self._coordinates[spots[moved]])[1]
        return owner
