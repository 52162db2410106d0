"""MIST's regions: connected components of the neighbour graph, once dissimilar neighbours are cut apart.

Wang, Maletic-Savatic and Liu (2022), Nat Commun 13, 6912. The threshold maximises their Equation 1,

    mean similarity within regions - mean similarity between regions + sigma * coverage.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from regionwise.core.arrays import Array, Sparse, group_sums, unit_rows
from regionwise.regions.base import Segmentation, Tissue
from regionwise.spatial.neighbours import edges

THRESHOLDS = np.arange(10, 91, 2) / 100


def detect(
    tissue: Tissue,
    *,
    n_regions: int | None = None,
    seed: int = 0,
    min_size: int | None = None,
    sigma: float = 0.1,
    min_coverage: float = 0.5,
) -> Segmentation:
    """MIST finds its own number of regions and draws nothing at random, so it ignores `n_regions` and `seed`."""
    return search_thresholds(tissue.embedding, tissue.graph, min_size, sigma, min_coverage)


def search_thresholds(
    components: Array,
    graph: Sparse,
    min_size: int | None = None,
    sigma: float = 0.1,
    min_coverage: float = 0.5,
) -> Segmentation:
    """Regions are the connected components with more than `min_size` spots: by default 40, or 20 below 500 spots."""
    n = len(components)
    min_size = min_size or (20 if n < 500 else 40)
    units = unit_rows(components.astype(np.float64))
    start, end = edges(graph)
    weights = np.einsum("ij,ij->i", units[start], units[end])

    def regions_at(threshold: float) -> Array:
        kept = weights >= threshold
        pruned = sparse.csr_matrix((np.ones(kept.sum()), (start[kept], end[kept])), shape=(n, n))
        _, component = connected_components(pruned, directed=False)
        is_region = np.bincount(component) > min_size
        return np.where(is_region, np.cumsum(is_region) - 1, -1)[component]

    search = pd.DataFrame([{"threshold": t, **score(units, regions_at(t), sigma)} for t in THRESHOLDS])
    best, note = _choose(search, min_coverage)
    search["chosen"] = search.index == best
    metadata = {"threshold": THRESHOLDS[best], "min_size": min_size, "note": note}
    return Segmentation(regions_at(THRESHOLDS[best]), search, metadata)


def score(units: Array, labels: Array, sigma: float) -> dict[str, float]:
    """Equation 1 from each region's sum of unit vectors, which needs no spot-by-spot matrix."""
    n_regions, assigned = int(labels.max()) + 1, labels >= 0
    if n_regions == 0:
        return {"n_regions": 0, "coverage": 0.0, "within": np.nan, "between": np.nan, "objective": np.nan}
    sizes = np.bincount(labels[assigned]).astype(np.float64)
    sums = group_sums(units, labels, n_regions)
    with_itself = np.bincount(labels[assigned], weights=(units[assigned] ** 2).sum(axis=1))
    within = np.mean(((sums**2).sum(axis=1) - with_itself) / (sizes * (sizes - 1)))
    means = sums / sizes[:, None]
    pairs = n_regions * (n_regions - 1)
    between = ((means.sum(axis=0) ** 2).sum() - (means**2).sum()) / pairs if pairs else 0.0
    coverage = assigned.mean()
    return {
        "n_regions": n_regions,
        "coverage": coverage,
        "within": within,
        "between": between,
        "objective": within - between + sigma * coverage,
    }


def _choose(search: pd.DataFrame, min_coverage: float) -> tuple[int, str]:
    several, single = search[search["n_regions"] > 1], search[search["n_regions"] == 1]
    if several.empty and single.empty:
        return 0, "No threshold gives a region."
    candidates = single if several.empty else several
    note = "No threshold gives more than one region. " if several.empty else ""
    if candidates["coverage"].max() < min_coverage:
        note += f"No threshold puts {min_coverage:.0%} of the spots in regions, so the highest coverage was taken."
    floor = min(min_coverage, candidates["coverage"].max())
    return int(candidates.loc[candidates["coverage"] >= floor, "objective"].idxmax()), note.strip()
