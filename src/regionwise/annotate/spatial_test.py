"""Whether a feature varies over space, free of depth, at any of several scales.

A residual is (count - depth x share) / root of depth. The statistic sums the products of residuals over all pairs
of spots in the same tile, which takes one pass over the non-zero values. Its null distribution is a gamma with the
right first three moments, since counts are skewed. A feature's p-value is its best over the sizes of tile, adjusted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np
from scipy import sparse, special

from regionwise.core.arrays import Array, Matrix, Sparse, blocks, scale_rows, totals, with_data
from regionwise.spatial.tiles import pitch, tiles

_FIRST_SIDE, _GROWTH = 2.5, 2.0  # in locations
_FEWEST_TILES = 12


@dataclass(frozen=True)
class SpatialTest:
    score: Array  # in standard deviations of the null distribution
    p_value: Array


def spatial_test(values: Matrix, coordinates: Array, depth: Array | None) -> SpatialTest:
    """`depth` is None for intensities, which must be normalised already."""
    counts = sparse.csr_matrix(values)
    noise = _Noise(counts if depth is not None else counts.sqrt(), depth)
    tests = [noise.test(tile) for tile in _tilings(coordinates)]
    if not tests:
        return SpatialTest(np.zeros(counts.shape[1]), np.ones(counts.shape[1]))
    scores, p_values = map(np.array, zip(*tests, strict=True))
    return SpatialTest(scores.max(axis=0), np.minimum(p_values.min(axis=0) * len(tests), 1))


def _tilings(coordinates: Array) -> Iterator[Array]:
    side, fewest = _FIRST_SIDE * pitch(coordinates), 4
    while (tile := tiles(coordinates, side)).max() + 1 >= fewest:
        yield tile
        side, fewest = side * _GROWTH, _FEWEST_TILES


class _Noise:
    def __init__(self, counts: Sparse, depth: Array | None) -> None:
        n = counts.shape[0]
        self._depth = np.ones(n) if depth is None else np.maximum(depth, 1)
        self._root = np.sqrt(self._depth)
        self._scaled = scale_rows(counts, 1 / self._root)
        # The share that makes the residuals sum to zero. Otherwise all pairs would agree on a gene of deep cells.
        self._shares = totals(self._scaled, axis=0) / self._root.sum()
        self._squares, cubes = self._power_sums()
        self._third = np.maximum(cubes / n, 0)
        # A residual's variance is counting noise, plus a part that grows with depth.
        variance = np.maximum(self._squares / n, 0)
        self._flat = variance if depth is None else np.minimum(self._shares, variance)
        self._rising = (variance - self._flat) / self._depth.mean()

    def _power_sums(self) -> tuple[Array, Array]:
        squares, cubes = self._shares**2 * self._depth.sum(), -(self._shares**3) * np.sum(self._root**3)
        for rows in blocks(self._scaled.shape[0], self._scaled.nnz // self._scaled.shape[0]):
            block = self._scaled[rows].astype(np.float64)
            root, powers = self._root[rows], [block, with_data(block, block.data**2)]
            squares += totals(powers[1], axis=0) - 2 * self._shares * (root @ block)
            cubes += totals(with_data(block, powers[1].data * block.data), axis=0)
            cubes += 3 * self._shares * (self._shares * (root**2 @ block) - root @ powers[1])
        return squares, cubes

    def test(self, tile: Array) -> tuple[Array, Array]:
        def pairs(first: Array, second: Array) -> float:
            return float(np.bincount(tile, first) @ np.bincount(tile, second) - first @ second) / 2

        ones, depth, root, shares = np.ones(len(tile)), self._depth, self._root, self._shares
        sums = sparse.csr_matrix((ones.astype(np.float32), (tile, np.arange(len(tile))))) @ self._scaled
        sums, exposure = sums.astype(np.float64), np.bincount(tile, root)
        between = totals(with_data(sums, sums.data**2), axis=0) - 2 * shares * (exposure @ sums)
        statistic = (between + shares**2 * (exposure @ exposure) - self._squares) / 2

        flat, rising, sizes = self._flat, self._rising, np.bincount(tile).astype(np.float64)
        relative = root / root.mean()  # since the share was fitted, the mean is a little below zero
        mean = self._squares / len(tile) ** 2 * (pairs(relative, relative) - 2 * pairs(ones, relative))
        variance = (
            flat**2 * pairs(ones, ones) + 2 * flat * rising * pairs(ones, depth) + rising**2 * pairs(depth, depth)
        )
        shallow = 1 / root / np.mean(1 / root)
        deep = np.bincount(tile, depth) / sizes
        triangles = sizes * (sizes - 1) * (sizes - 2)
        cumulant = self._third**2 * max(pairs(ones, ones), pairs(shallow, shallow))
        cumulant += sum(comb(3, k) * flat ** (3 - k) * rising**k * (triangles @ deep**k) for k in range(4))

        varies = variance > 1e-12 * (shares**2 * depth.mean()) ** 2 * len(tile)
        spread = np.sqrt(np.where(varies, variance, 1))
        z, skew = np.where(varies, statistic - mean, 0) / spread, np.maximum(cumulant / spread**3, 1e-3)
        return z, np.where(varies, special.gammaincc(4 / skew**2, np.maximum(4 / skew**2 + 2 * z / skew, 0)), 1)
