"""Which ion images show anything."""

import numpy as np
from scipy import special

from regionwise.core.arrays import Array, Sparse, blocks, detections
from regionwise.spatial.neighbours import edges

COMMON = 0.2  # of the pixels
_CLUSTERED = 1.4  # times as many touching pixels as chance gives
_CHANCE = 1e-7


def informative(values: Sparse, graph: Sparse) -> Array:
    """Channels that are in a fifth of the pixels, or in fewer that lie together. Sporadic noise is neither."""
    n, seen = values.shape[0], detections(values)
    rare, (first, second) = np.flatnonzero((seen > 3) & (seen < COMMON * n)), edges(graph)
    present, touching = values[:, rare].astype(bool), np.zeros(values.shape[1])
    for part in blocks(len(first), present.nnz // n):
        touching[rare] += present[first[part]].multiply(present[second[part]]).getnnz(axis=0)
    expected = graph.nnz / 2 * (seen / n) ** 2
    is_clustered = (touching > _CLUSTERED * expected) & (special.pdtrc(touching - 1, expected) < _CHANCE)
    return (seen >= max(COMMON * n, 1)) | (is_clustered & (touching >= 4))
