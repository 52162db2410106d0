"""The default regions: a hidden Markov random field on the components that have a spatial pattern.

1. `pattern`: without any, the slide is one region.
2. `components`: reduce the features that neighbours share.
3. `cut`: smooth them, and fit a `mixture` with a Potts prior for each candidate `number` of regions.
4. `twins`: cut again from each half of the features, and let the other half judge.
5. `certainty`: score each location's label, and mark likely mixtures on the borders.
6. `tree`: do the same inside each region.
"""

from typing import cast

import numpy as np

from regionwise.arrays import Array
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.domains import certainty, pattern, tree
from regionwise.regions.domains.components import Components
from regionwise.regions.domains.cut import Cutter
from regionwise.regions.domains.patch import Patch
from regionwise.regions.domains.twins import judged


def detect(
    tissue: Tissue, *, n_regions: int | None = None, seed: int = 0, max_regions: int = 20, max_subregions: int = 60
) -> Segmentation:
    patch = Patch(tissue.values, tissue.graph, tissue.is_counts, np.zeros(tissue.values.shape[0], int), seed)
    return segment(patch, n_regions, max_regions, max_subregions)


def segment(patch: Patch, n_regions: int | None, max_regions: int, max_subregions: int) -> Segmentation:
    n, components = len(patch), Components(patch)
    z = None if n_regions else pattern.pattern_z(components)
    if z is not None and z < pattern.ENOUGH:
        columns = {"confidence": np.ones(n), "boundary": np.zeros(n, bool)}
        return Segmentation(np.zeros(n, int), facts={"note": "No spatial pattern was found."}, columns=columns)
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

    def finish() -> None:
        root = judged(components, "", [str(label + 1) for label in range(labels.max() + 1)], np.arange(n), labels)
        root.pattern_z = z if z is not None else pattern.pattern_z(components)
        found.columns = certainty.of(patch, cutter.mixture.aligned(labels), labels, cast(Array, root.agreement))
        found.splits = tree.grow(patch, root, max_subregions)

    found.finish = finish
    return found
