"""The default regions: a hidden Markov random field on the components that have a spatial pattern.

1. `pattern`: without any, the slide is one region.
2. `components`: reduce the features that neighbours share.
3. `cut`: smooth them, and fit a `mixture` with a Potts prior for each candidate `number` of regions.
4. `twins`: cut again from each half of the features, and let the other half judge.
5. `certainty`: score each location's label, and mark likely mixtures on the borders.
6. `tree`: do the same inside each region.

`pooling` runs all this on tiles, where locations are very shallow or very many.
"""

from typing import cast

import numpy as np

from regionwise.arrays import Array
from regionwise.parallel import progress
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.domains import certainty, pattern, tree
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.cut import Cutter
from regionwise.regions.domains.patch import Patch
from regionwise.regions.domains.pooling import Tiles, tile_side
from regionwise.regions.domains.twins import judged


def detect(
    tissue: Tissue, *, n_regions: int | None = None, seed: int = 0, max_regions: int = 20, max_subregions: int = 60
) -> Segmentation:
    patch = Patch(tissue.values, tissue.graph, tissue.is_counts, np.zeros(tissue.values.shape[0], int), seed)
    return segment(patch, tissue.coordinates, n_regions, max_regions, max_subregions)


def segment(
    patch: Patch, coordinates: Array, n_regions: int | None, max_regions: int, max_subregions: int
) -> Segmentation:
    tiles, n_locations = None, len(patch)
    if (side := tile_side(patch)) > 1:
        progress("pooling %s locations", f"{n_locations:,}")
        tiles = Tiles(patch, coordinates, side)
        patch = tiles.patch
    n, components = len(patch), Components(patch)
    z = None if n_regions else pattern.pattern_z(components)
    if z is not None and z < pattern.ENOUGH:
        columns = {"confidence": np.ones(n_locations), "boundary": np.zeros(n_locations, bool)}
        return Segmentation(
            np.zeros(n_locations, int),
            facts={"note": "No spatial pattern is strong enough to draw regions."},
            columns=columns,
        )
    progress("cutting into regions")
    cutter = Cutter(patch, components.whole)
    if n_regions:
        found = Segmentation(cutter.into(n_regions))
    else:
        search = cutter.search(1, min(max_regions, max(n // 10, 1)))
        others = {k: labels for k, labels in search.solutions.items() if k > 1 and labels.max() + 1 == k}
        found = Segmentation(search.solutions[search.chosen], search.table, alternatives=others)
    labels: Array = found.labels
    found.facts = {
        "n_regions": int(labels.max() + 1),
        "components": cutter.scores.shape[1],
        "smoothing": cutter.strength,
    }
    if tiles:
        labels = _to_locations(found, tiles)
        found.facts["tile_side"] = side

    def finish() -> None:
        progress("judging the cut")
        root = judged(components, "", [str(label + 1) for label in range(labels.max() + 1)], np.arange(n), labels)
        root.pattern_z = z if z is not None else pattern.pattern_z(components)
        found.columns = certainty.of(patch, cutter.mixture.aligned(labels), labels, cast(Array, root.agreement))
        progress("looking for subregions")
        found.splits = tree.grow(patch, root, max_subregions)
        if tiles:
            found.columns = {name: column[tiles.of] for name, column in found.columns.items()}
            found.splits = tiles.spread(found.splits, found.labels)

    found.finish = finish
    return found


def _to_locations(found: Segmentation, tiles: Tiles) -> Array:
    """Returns the tiles' labels, numbered as the locations' now are."""
    refined = tiles.refined(np.arange(len(tiles.of)), np.arange(len(tiles.patch)), found.labels)
    ranks = np.argsort(np.argsort(-np.bincount(refined), kind="stable"))
    of_tiles, found.labels = ranks[found.labels], ranks[refined]
    found.alternatives = {k: labels.astype(np.int16)[tiles.of] for k, labels in found.alternatives.items()}
    if len(ranks) in found.alternatives:
        found.alternatives[len(ranks)] = found.labels
    return of_tiles
