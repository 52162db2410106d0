"""The neighbour graph of a lattice or of scattered cells, from coordinates in any unit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from regionwise.core.arrays import Array, Sparse, blocks, row_blocks, row_view, stacked
from regionwise.core.parallel import each
from regionwise.spatial.tiles import in_windows

SCATTERED_NEIGHBOURS = 6
# An edge may be this many times the radius of the tighter of its two neighbourhoods, and of the usual one.
_GAP, _WIDEST_GAP = 3.0, 6.0
_ORDERED = 0.6  # bond order is 1 on a perfect lattice and near 0 for scattered points
_PROBES = 20_000
# In spacings: midway between the last ring of neighbours and the next ring.
_REACH = {"hexagonal": (1 + 3**0.5) / 2, "square": (2**0.5 + 2) / 2}


@dataclass(frozen=True)
class Lattice:
    kind: Literal["hexagonal", "square", "scattered"]
    spacing: float


def find_lattice(coordinates: Array) -> Lattice:
    """Tell the lattice from the symmetry of its shortest bonds, which survives rotation, jitter and holes."""
    points = np.unique(in_windows(coordinates), axis=0)
    if len(points) < 2:
        return Lattice("scattered", 1.0)
    probes = points[:: 1 + len(points) // _PROBES]
    distances, nearest = KDTree(points).query(probes, k=list(range(2, min(8, len(points) + 1))))
    spacing = float(np.median(distances[:, 0]))
    probe, rank = np.nonzero(distances < 1.25 * spacing)
    bonds = points[nearest[probe, rank]] - probes[probe]
    angles = np.arctan2(bonds[:, 1], bonds[:, 0])
    order = {fold: abs(np.exp(1j * fold * angles).mean()) for fold in (2, 4, 6)}
    # Bonds along one axis only (oblong pixels) say nothing about the distance between rows.
    if order[2] > 0.9 or max(order[4], order[6]) < _ORDERED:
        return Lattice("scattered", spacing)
    return Lattice("hexagonal" if order[6] > order[4] else "square", float(np.median(distances[probe, rank])))


def neighbour_graph(coordinates: Array) -> Sparse:
    """Symmetric 0/1 adjacency: 6 neighbours on a hexagonal lattice, 8 on a square one, else the 6 nearest."""
    lattice = find_lattice(coordinates)
    if lattice.kind == "scattered":
        order = np.lexsort(coordinates.T)  # so that the rows' order settles no tie
        graph, places = nearest_graph(coordinates[order], SCATTERED_NEIGHBOURS), np.argsort(order)
        return _without_gaps(graph[places][:, places].sorted_indices(), coordinates)
    most = 6 if lattice.kind == "hexagonal" else 8
    return nearest_graph(coordinates, most, _REACH[lattice.kind] * lattice.spacing)


def _without_gaps(graph: Sparse, coordinates: Array) -> Sparse:
    """A stray cell's nearest neighbours may lie across a lumen, or in two cores of a tissue array."""
    if len(coordinates) <= SCATTERED_NEIGHBOURS:
        return graph
    pairs = graph.tocoo()
    lengths = np.hypot(*(coordinates[pairs.row] - coordinates[pairs.col]).T)
    radii = lengths[np.lexsort((lengths, pairs.row))[graph.indptr[:-1] + SCATTERED_NEIGHBOURS - 1]]
    limits = np.minimum(_GAP * np.minimum(radii[pairs.row], radii[pairs.col]), _WIDEST_GAP * np.median(radii))
    graph.data[lengths > limits] = 0
    graph.eliminate_zeros()
    return graph


def side_graph(coordinates: Array) -> Sparse:
    """As `neighbour_graph`, but on a square lattice only the 4 neighbours that share a side."""
    lattice = find_lattice(coordinates)
    if lattice.kind == "square":
        return nearest_graph(coordinates, 4, (1 + 2**0.5) / 2 * lattice.spacing)
    return neighbour_graph(coordinates)


def nearest_graph(coordinates: Array, neighbours: int, reach: float = np.inf) -> Sparse:
    """Join two points where either is among the other's nearest, and closer than `reach`."""
    n, tree = len(coordinates), KDTree(coordinates)

    def of(part: slice) -> Sparse:
        distances, nearest = tree.query(coordinates[part], k=neighbours + 1, distance_upper_bound=reach)
        rows, rank = np.nonzero(np.isfinite(distances) & (nearest != np.arange(part.start, part.stop)[:, None]))
        return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, nearest[rows, rank])), shape=(len(nearest), n))

    graph = stacked(each(of, blocks(n, 4 * neighbours), "finding neighbours"))
    return graph.maximum(graph.T).tocsr()


def edges(graph: Sparse) -> tuple[Array, Array]:
    """The two ends of each edge, once."""
    upper = sparse.triu(graph, k=1).tocoo()
    return upper.row, upper.col


def contracted(graph: Sparse, groups: Array) -> Sparse:
    """Join two groups where any of their locations are joined."""
    n = groups.max() + 1

    def of(rows: slice) -> Sparse:
        block = row_view(graph, rows)
        first, second = np.repeat(groups[rows], np.diff(block.indptr)), groups[block.indices]
        apart = first != second
        return sparse.csr_matrix((np.ones(apart.sum(), np.float32), (first[apart], second[apart])), shape=(n, n))

    joined = each(of, row_blocks(graph))
    return sum(joined[1:], joined[0]).sign()


def averaging(graph: Sparse) -> Sparse:
    """The operator that takes the mean of each location's neighbours. One without any keeps its own value."""
    degrees = np.asarray(graph.sum(axis=1)).ravel()
    alone = (degrees == 0).astype(graph.dtype)
    return (sparse.diags(1 / (degrees + alone)) @ (graph + sparse.diags(alone))).tocsr()
