"""Where regions meet, and how far each location is from there."""

import numpy as np
from scipy.spatial import KDTree

from regionwise.core.arrays import Array, Sparse, row_blocks, row_view
from regionwise.core.parallel import each, threads
from regionwise.spatial.tiles import centres, pitch, tiles

_MOST_QUERIES = 50_000


def filled(coordinates: Array, labels: Array) -> Array:
    """A location with a negative label takes the nearest one that is not."""
    known = labels >= 0
    if known.all() or not known.any():
        return labels
    return labels[known][KDTree(coordinates[known]).query(coordinates, workers=threads())[1]]


def crossings(graph: Sparse, labels: Array) -> Array:
    """The pairs of neighbours with different labels, each in both orders, as two rows."""

    def of(rows: slice) -> Array:
        block = row_view(graph, rows)
        pairs = np.array([np.repeat(np.arange(rows.start, rows.stop), np.diff(block.indptr)), block.indices])
        return pairs[:, labels[pairs[0]] != labels[pairs[1]]]

    return np.hstack(each(of, row_blocks(graph)))


def signed_distances(coordinates: Array, labels: Array, pairs: Array) -> Array:
    """Locations x labels: the way to the label's edge, negative inside it; NaN for a label that touches no other.

    The edge runs halfway between the neighbours in `pairs`. Searches from afar are slow, so on a large slide, a
    location that is far from the edge measures to the point that is nearest to its tile.
    """
    side = pitch(coordinates) * np.sqrt(len(labels) / _MOST_QUERIES)
    tile = tiles(coordinates, side) if len(labels) > 2 * _MOST_QUERIES else np.arange(len(labels))
    middles, found = centres(coordinates, tile), np.full((labels.max() + 1, len(labels)), np.nan, np.float32)
    for label in np.unique(labels[pairs[0]]):
        edge = KDTree(coordinates[pairs[:, labels[pairs[0]] == label]].mean(axis=0))
        nearest = edge.data[edge.query(middles, workers=threads())[1]]
        way = np.hypot(coordinates[:, 0] - nearest[tile, 0], coordinates[:, 1] - nearest[tile, 1])
        if len(middles) < len(labels):
            near = way < 3 * side
            way[near] = edge.query(coordinates[near], workers=threads())[0]
        found[label] = np.where(labels == label, -way, way)
    return found.T
