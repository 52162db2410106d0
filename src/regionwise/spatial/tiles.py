"""Square tiles that each hold about the same number of locations."""

import numpy as np
from scipy.spatial import KDTree

from regionwise.core.arrays import Array

EDGE_OFFSET = 0.013  # of a tile. It is odd, to keep a lattice's points off the tiles' edges
_PROBES = 2_000
_NEIGHBOURS = 18
_WINDOW, _WINDOWS = 10_000, 12  # locations in one, and how many are looked at


def in_windows(coordinates: Array) -> Array:
    """A few whole patches of a large slide, which tell its spacing as well as all of it would."""
    if len(coordinates) < 2 * _WINDOW * _WINDOWS:
        return coordinates
    probes = coordinates[:: len(coordinates) // (50 * _PROBES) | 1]
    anchors = probes[np.random.default_rng(0).choice(len(probes), _WINDOWS)]
    reaches = KDTree(probes).query(anchors, [max(_WINDOW * len(probes) // len(coordinates), 2)], p=np.inf)[0][:, 0]
    x, windows = np.ascontiguousarray(coordinates[:, 0]), []
    for (across, down), reach in zip(anchors, reaches, strict=True):
        strip = np.flatnonzero((x >= across - reach) & (x <= across + reach))
        windows.append(strip[np.abs(coordinates[strip, 1] - down) <= reach])
    return coordinates[np.unique(np.concatenate(windows))]


def pitch(coordinates: Array) -> float:
    """The side of the square that one location has to itself, within the tissue."""
    if len(coordinates) <= _NEIGHBOURS:
        return float(np.ptp(coordinates, axis=0).max() / np.sqrt(len(coordinates)) or 1)
    coordinates = in_windows(coordinates)
    tree = KDTree(coordinates, balanced_tree=False, compact_nodes=False)
    reach = tree.query(coordinates[:: 1 + len(coordinates) // _PROBES], k=[_NEIGHBOURS + 1])[0]
    return float(np.median(reach) * np.sqrt(np.pi / _NEIGHBOURS) or 1)


def tiles(coordinates: Array, side: float) -> Array:
    """Each location's tile, numbered from 0."""
    column, row = np.floor((coordinates - coordinates.min(axis=0)) / side + EDGE_OFFSET).astype(np.int64).T
    return renumbered(row * (column.max() + 1) + column)


def renumbered(keys: Array) -> Array:
    """As 0, 1, ... in their order. Where the keys are dense, counting them is quicker than sorting."""
    if keys.max() > 8 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    return (np.cumsum(np.bincount(keys) > 0) - 1)[keys]


def centres(coordinates: Array, tile: Array) -> Array:
    return np.column_stack([np.bincount(tile, axis) for axis in coordinates.T]) / np.bincount(tile)[:, None]
