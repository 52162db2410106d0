"""One cut of a patch into regions, from its components."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from scipy import sparse

from regionwise.arrays import Array
from regionwise.parallel import each, threads
from regionwise.regions.base import by_size
from regionwise.regions.domains import borders, components, number
from regionwise.regions.domains.mixture import Mixture
from regionwise.regions.domains.offsets import sample_offsets
from regionwise.regions.domains.patch import Patch
from regionwise.regions.domains.starts import by_splitting
from regionwise.spatial.smoothing import cross_validated_strength, laplacian, smooth

_PATIENCE = 4  # candidates tried past the best so far
# Cross-validation asks for the smoothing that best predicts a spot. A region is broader than that.
_BROADER = 3
_FAR_BETTER = 0.8
# From this much smoothing, a location differs far more from its neighbours than regions do, as cells of mixed types do.
_MIXED = 12


@dataclass
class Search:
    solutions: dict[int, Array]
    table: pd.DataFrame
    chosen: int


class Cutter:
    def __init__(self, patch: Patch, scores: Array) -> None:
        self.patch, patterned, roughness = patch, components.with_pattern(scores, patch), laplacian(patch.graph)
        scores = patterned if patterned.size else scores if scores.size else np.zeros((len(patch), 1))
        centred = components.within_samples(scores, patch.samples)
        scale = centred.std() or 1
        self.strength = cross_validated_strength(roughness, centred / scale, 0) if patterned.size else 0.0
        if patch.is_counts:  # a shallow spot says less about itself
            self.strength *= _BROADER
            roughness = (
                sparse.diags(np.sqrt(np.median(patch.depth) / patch.depth).clip(0.25, 4), dtype="f4") @ roughness
            )
        self._is_mixed = patch.is_counts and self.strength >= _MIXED
        if self._is_mixed:  # so that a shift in a rare type counts for as much as it tells
            scores = components.per_unit_of_noise(scores, patch.graph)
            scale = scores.std()
        self.scores = (scores / scale).astype(np.float32)
        self.smoothed = smooth(roughness, self.scores, self.strength)
        if patch.samples.max() > 0:
            offsets = sample_offsets(self.smoothed, patch.samples)[patch.samples]
            self.scores, self.smoothed = self.scores - offsets, self.smoothed - offsets
        centre = self.scores.mean(axis=0)
        self.scores, self.smoothed = self.scores - centre, self.smoothed - centre
        # Log counts have about one noise level everywhere. No such law holds for intensities.
        self.mixture = Mixture(self.smoothed, patch.graph, patch.samples, shared_covariance=patch.is_counts)

    def _starts(self) -> Iterator[tuple[Array, ...]]:
        """For counts, far points are drawn in first, so that a few extreme spots claim no cluster before a layer."""
        radius = np.maximum(np.linalg.norm(self.smoothed, axis=1, keepdims=True), 1e-6)
        versions = [self.smoothed / np.sqrt(radius)] * self.patch.is_counts + [self.smoothed]
        return zip(*map(by_splitting, versions), strict=False)

    def _fit(self, starts: tuple[Array, ...]) -> Array:
        """The first start, unless the extreme spots are most of what there is to explain."""
        spreads = [np.sum(components.within_samples(self.smoothed, start) ** 2) for start in starts]
        labels = self.mixture.fit(starts[-1] if spreads[-1] < _FAR_BETTER * spreads[0] else starts[0])
        if self._is_mixed and labels.max() > 0:
            slopes, offsets = borders.discriminants(self.scores, labels, labels.max() + 1)
            labels = borders.settled(self.scores @ slopes + offsets, labels, self.patch.graph, int(self.strength))
        return by_size(labels)

    def _candidates(self, most: int) -> Iterator[tuple[Array, dict[str, float]]]:
        """For 1, 2, ... regions. Threads work ahead."""

        def fitted(numbered: tuple[int, tuple[Array, ...]]) -> tuple[Array, dict[str, float]]:
            labels = self._fit(numbered[1])
            return labels, number.evidence(self.scores, self.patch.graph, self.patch.samples, labels, numbered[0])

        waiting = enumerate(islice(self._starts(), most), start=1)
        while batch := list(islice(waiting, threads())):
            yield from each(fitted, batch)

    def into(self, n_regions: int) -> Array:
        *_, starts = islice(self._starts(), n_regions)
        return self._fit(starts)

    def search(self, fewest: int, most: int, min_size: int = 1) -> Search:
        """With no acceptable candidate of at least `fewest` regions, it chooses 1."""
        solutions, rows, acceptable, chosen = {}, [], [], 1
        for n, (labels, evidence) in enumerate(self._candidates(most), start=1):
            solutions[n] = labels
            rows.append(evidence)
            acceptable += rows[-1:] if n >= fewest and np.bincount(labels).min() >= min_size else []
            if n >= (chosen := number.choose(acceptable)) + _PATIENCE:
                break
        return Search(solutions, pd.DataFrame(rows).assign(chosen=lambda table: table["n_regions"] == chosen), chosen)
