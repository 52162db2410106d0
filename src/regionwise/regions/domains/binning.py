"""Locations that are too shallow to stand alone, or too many, are summed into square bins for the fit.

Each location then takes its bin's label, and those near a border are decided again from their own molecules.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from regionwise.core.arrays import Array, binned, group_sums, product
from regionwise.regions.domains.mixture import discriminants
from regionwise.regions.domains.subgraph import Subgraph
from regionwise.regions.split import Split
from regionwise.spatial.neighbours import contracted
from regionwise.spatial.smoothing import laplacian, smooth
from regionwise.spatial.tiles import centres, pitch, renumbered, tiles


def bin_side(tissue: Subgraph) -> int:
    """In locations; 1 for no binning."""
    if not tissue.modality.whole_numbers:
        return 1
    given = tissue.parameters
    for_depth = np.sqrt(min(given.deep_enough / tissue.depth.mean(), len(tissue) / given.fewest_bins))
    return int(max(for_depth, np.ceil(np.sqrt(len(tissue) / given.most_bins))))


class Bins:
    def __init__(self, fine: Subgraph, side: int) -> None:
        self._fine, self.side, self.order = fine, side, fine.location_order()
        xy, n_samples = fine.coordinates[self.order], fine.samples.max() + 1
        own = renumbered(tiles(xy, side * pitch(xy)) * n_samples + fine.samples[self.order])
        self.of, samples = np.empty_like(own), np.zeros(own.max() + 1, int)
        self.of[self.order], samples[own] = own, fine.samples[self.order]
        graph = contracted(fine.graph, self.of).sorted_indices()
        self.tissue = replace(
            fine, values=binned(fine.values, self.of), graph=graph, coordinates=centres(xy, own), samples=samples
        )

    def spread(self, splits: list[Split], root_labels: Array) -> list[Split]:
        """The tree, from bins to locations."""
        members, spread = {"": self.order}, list[Split]()
        for split in splits:
            spots = members[split.parent]
            owner = self._owners(spots, split.spots)
            labels = self.refined(spots, split.spots, split.labels) if split.parent else root_labels[spots]
            members |= {name: spots[labels == label] for label, name in enumerate(split.names)}
            agreement = None if split.agreement is None else split.agreement[owner]
            own = replace(split, labels=labels, relabelled=split.relabelled[:, owner], agreement=agreement)
            spread.append(own.at(spots))
        return spread

    def refined(self, spots: Array, parts: Array, labels: Array) -> Array:
        """The labels of these locations, from those of the bins `parts`."""
        n_regions, owner, given = labels.max() + 1, self._owners(spots, parts), self.tissue.parameters
        members, fine = np.eye(n_regions, dtype=np.float32)[labels], labels[owner]
        near = self.tissue.graph[parts][:, parts] @ members + members > 0
        band = np.flatnonzero((near.sum(axis=1) > 1)[owner])
        if not len(band):
            return fine
        groups = np.full(len(self.tissue), -1)
        groups[parts] = labels
        sums = group_sums(self.tissue.values, groups, n_regions).astype(np.float64)
        usual = sums.sum(axis=0) / sums.sum()
        # Log ratios of the genes' shares, drawn towards 0 for a gene with few molecules.
        weights = np.log(
            (sums + given.few_molecules) / (sums.sum(axis=1, keepdims=True) * usual + given.few_molecules)
        ).T
        weights = (weights - usual @ weights).astype(np.float32)

        def scores(rows: Array) -> Array:
            return product(self._fine.values[rows], weights) / np.sqrt(self._fine.depth[rows, None], dtype=np.float32)

        probes = slice(None, None, 1 + len(spots) // given.most_bins)
        slopes, offsets = discriminants(scores(spots[probes]), fine[probes], n_regions)
        evidence = scores(spots[band]) @ slopes.astype(np.float32) + offsets.astype(np.float32)
        evidence += members[owner[band]]  # the bin's own label counts as one unit of log odds
        around = smooth(laplacian(self._fine.graph[spots[band]][:, spots[band]]), evidence, self.side / 2)
        update = fine.copy()
        update[band] = np.where(near[owner[band]], around, -np.inf).argmax(axis=1)
        return update if np.bincount(update, minlength=n_regions).all() else fine

    def _owners(self, spots: Array, parts: Array) -> Array:
        """Each location's bin as a place in `parts`: its own or, if it has crossed a border, the nearest."""
        places = np.full(len(self.tissue), -1)
        places[parts] = np.arange(len(parts))
        owner = places[self.of[spots]]
        if (moved := owner < 0).any():
            owner[moved] = KDTree(self.tissue.coordinates[parts]).query(self._fine.coordinates[spots[moved]])[1]
        return owner
