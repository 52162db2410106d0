"""The default regions: a hidden Markov random field on the components that have a spatial pattern.

1. `components`: reduce the values, and keep what neighbours share more than shuffled locations would.
2. Smooth them as much as cross-validation asks for.
3. `mixture`: fit a Gaussian mixture with a Potts prior, for each candidate number of regions.
4. `number`: take the number past which another region explains too little of the spatial signal.
5. `certainty`: score each location's label, and mark likely mixtures on the borders.
"""

import numpy as np
import pandas as pd

from regionwise.arrays import Array, Sparse
from regionwise.regions.base import Segmentation, Tissue, by_size
from regionwise.regions.domains import certainty, components, number
from regionwise.regions.domains.mixture import Mixture
from regionwise.spatial.smoothing import cross_validated_strength, laplacian, smooth

_PATIENCE = 4  # candidates tried past the best so far


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0, max_regions: int = 20) -> Segmentation:
    scores = components.of(tissue.values, tissue.is_counts, seed)
    return segment(scores, tissue.graph, np.zeros(len(scores), int), tissue.is_counts, n_regions, seed, max_regions)


def segment(
    scores: Array, graph: Sparse, samples: Array, is_counts: bool, n_regions: int | None, seed: int, max_regions: int
) -> Segmentation:
    """`samples` numbers the slide that each location is on; `graph` joins none of different slides."""
    n = len(scores)
    patterned = components.with_pattern(scores, graph, rotate=not is_counts)
    if not scores.size or not (patterned.size or n_regions):
        columns = {"confidence": np.ones(n), "boundary": np.zeros(n, bool)}
        return Segmentation(np.zeros(n, int), facts={"note": "No spatial pattern was found."}, columns=columns)
    scores = (patterned if patterned.size else scores).astype(np.float32)
    strength = cross_validated_strength(laplacian(graph), scores, seed) if patterned.size else 0.0
    # The square root gives counts one noise level everywhere. No such law holds for intensities.
    mixture = Mixture(smooth(laplacian(graph), scores, strength), graph, samples, shared_covariance=is_counts)

    solutions: dict[int, Array] = {}
    rows: list[dict[str, float]] = []
    for candidate in [n_regions] if n_regions else range(1, min(max_regions, max(n // 10, 1)) + 1):
        solutions[candidate] = by_size(mixture.fit(candidate, seed))
        if not n_regions:
            rows.append(number.evidence(scores, graph, samples, solutions[candidate], candidate))
            if candidate >= number.choose(rows) + _PATIENCE:
                break
    chosen = n_regions or number.choose(rows)
    labels = solutions[chosen]
    found = Segmentation(labels, facts={"n_regions": int(chosen), "components": scores.shape[1], "smoothing": strength})
    found.columns = certainty.of(mixture.aligned(labels), graph, labels)
    if rows:
        found.search = pd.DataFrame(rows).assign(chosen=lambda table: table["n_regions"] == chosen)
        found.alternatives = {k: other for k, other in solutions.items() if k > 1 and other.max() + 1 == k}
    return found
