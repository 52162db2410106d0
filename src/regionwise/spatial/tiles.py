"""Square tiles that each hold about the same number of locations."""

import numpy as np
from scipy.spatial import KDTree

from regionwise.arrays import Array

_PROBES = 2_000
_NEIGHBOURS = 18


def pitch(coordinates: Array) -> float:
    """The side of the square that one location has to itself, within the tissue."""
    if len(coordinates) <= _NEIGHBOURS:
        return float(np.ptp(coordinates, axis=0).max() / np.sqrt(len(coordinates)) or 1)
    tree = KDTree(coordinates, balanced_tree=False, compact_nodes=False)
    reach = tree.query(coordinates[:: 1 + len(coordinates) // _PROBES], k=[_NEIGHBOURS + 1])[0]
    return float(np.median(reach) * np.sqrt(np.pi / _NEIGHBOURS) or 1)


def tiles(coordinates: Array, side: float) -> Array:
    """Each location's tile, numbered from 0."""
    # The odd offset keeps a lattice's points off the tiles' edges.
    column, row = np.floor((coordinates - coordinates.min(axis=0)) / side + 0.013).astype(np.int64).T
    return np.unique(row * (column.max() + 1) + column, return_inverse=True)[1]
