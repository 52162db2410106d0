"""Each location's depth, measured so that a few dominant features cannot move it.

Total counts rise wherever haemoglobin, a hormone or mitochondrial RNA does, and every other gene then seems to fall.
The quasi-Poisson estimate of a size factor divides each gene's counts by its dispersion, here taken between tiles of
the slide. A gene that varies much therefore counts for little, however abundant it is.
"""

import numpy as np

from regionwise.core.arrays import Array, Sparse, group_sums, product
from regionwise.spatial.tiles import pitch, renumbered, tiles

_TILES = 64
_ROUNDS = 8
_STEADY = 0.5  # the share of the features that count in full, so that on a small panel no one gene becomes the ruler


def size_factors(values: Sparse, coordinates: Array, groups: Array | None = None, *, least_dispersion: float) -> Array:
    """In the unit of the values: together, the factors come to the sum of all values.

    `groups`, numbered from 0, are to be compared. Tiles are cut along them, since they may be intermingled.
    """
    groups = np.zeros(len(coordinates), int) if groups is None else groups
    n_groups = groups.max() + 1
    side = pitch(coordinates) * max(np.sqrt(len(coordinates) / max(_TILES / n_groups, 1)), 1)
    tile = renumbered(tiles(coordinates, side) * n_groups + groups)
    sums = group_sums(values, tile, tile.max() + 1).astype(np.float64)
    weights = _weights(sums, least_dispersion)
    depth = product(values, weights.astype(np.float32)).astype(np.float64)
    return depth * sums.sum() / max(depth.sum(), 1e-30)


def _weights(sums: Array, least_dispersion: float) -> Array:
    """`sums` is tiles x features. The dispersions depend on the depths, so the two are estimated in turn."""
    weights, seen = np.ones(sums.shape[1]), sums.any(axis=0)
    sums = sums[sums.any(axis=1)][:, seen]
    # No gene starts with more say than the usual one, or several that rise together would set the depth.
    abundance = sums.sum(axis=0)
    weights[seen] = np.minimum(np.quantile(abundance, _STEADY) / abundance, 1) if seen.any() else 1
    for _ in range(_ROUNDS if seen.any() else 0):
        depth = sums @ weights[seen]
        expected = np.outer(depth / depth.sum(), abundance)
        dispersion = ((sums - expected) ** 2).sum(axis=0) / abundance
        usual = max(np.quantile(dispersion, _STEADY), least_dispersion)
        weights[seen] = usual / np.maximum(dispersion, usual)
    return weights
