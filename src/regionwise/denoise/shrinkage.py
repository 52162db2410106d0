"""Singular value shrinkage of a tall float32 matrix that changes little from one call to the next.

For B = U S V', the shrunken matrix U max(S - t, 0) V' equals B P with P = V max(1 - t / S, 0) V'.
V and S come from the small Gram matrix B' B, so B needs no SVD, and any block of its rows can be shrunk alone.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from regionwise.core.arrays import Array

_SETTLED = 0.005  # an old P may misplace this share of what the shrinkage removes
_FAR_BELOW = 0.2  # a threshold under this share of every singular value leaves U V' as it is
_SINGLE_PRECISION_RANGE = 300  # of singular values; their squares then span 1e5 of float32's 1e7
_CORRECTIONS = 3  # between two decompositions in float64, which cost far more
# In a very tall matrix, the weakest four fifths of the rows add little to the Gram matrix, and that changes slowly.
_VERY_TALL, _STRONG_SHARE, _WEAK_USES = 16, 0.2, 3
_BLOCK_ROWS = 512  # so that a block is still in the processor's cache when the caller goes over it


class Shrinker:
    def __init__(self) -> None:
        self._threshold = np.inf
        self._singular = np.ones(1)
        self._vectors = self._basis = self._projector = self._weak_gram = np.empty((0, 0))
        self._polar: Array | None = None
        self._interval = self._uses_left = self._corrections_left = self._weak_uses_left = 0

    @property
    def is_steady(self) -> bool:
        return self._interval > 1

    def shrink(self, matrix: Array, threshold: float) -> Iterator[tuple[slice, Array]]:
        """Blocks of rows, shrunken. The caller may overwrite the rows that it has had.

        Thresholds must not rise, and the strongest rows must come first.
        """
        if self._polar is None and (threshold != self._threshold or self._uses_left == 0):
            self._renew(matrix, threshold)
        self._uses_left -= 1
        for start in range(0, len(matrix), _BLOCK_ROWS):
            block = matrix[rows := slice(start, start + _BLOCK_ROWS)]
            if self._polar is not None:
                yield rows, block - np.float32(threshold) * self._polar[rows]  # B - t U V'
            elif 2 * self._basis.shape[1] < matrix.shape[1]:
                yield rows, block @ self._basis @ self._basis.T
            else:
                yield rows, block @ self._projector

    def _renew(self, matrix: Array, threshold: float) -> None:
        is_wide_range = self._singular[-1] > _SINGLE_PRECISION_RANGE * max(self._singular[0], threshold)
        previous = self._projector
        if is_wide_range and self._corrections_left:
            self._corrections_left -= 1
            self._basis, self._projector = self._vectors, corrected_projector(matrix, self._vectors, threshold)
        else:
            self._corrections_left = _CORRECTIONS if is_wide_range else 0
            self._decompose(matrix, threshold, np.float64 if is_wide_range else np.float32)
        # While a fresh P does what the last one did, use it for three times as many steps.
        is_settled = threshold == self._threshold and (
            np.linalg.norm((self._projector - previous) @ self._vectors * self._singular)
            < _SETTLED * np.linalg.norm(np.minimum(self._singular, threshold))
        )
        self._interval = self._uses_left = 3 * self._interval if is_settled else 1
        self._threshold = threshold

    def _gram(self, matrix: Array, threshold: float) -> Array:
        if matrix.dtype == np.float64 or len(matrix) < _VERY_TALL * matrix.shape[1]:
            self._weak_uses_left = 0
            return matrix.T @ matrix
        strong, weak = np.split(matrix, [int(_STRONG_SHARE * len(matrix))])
        if threshold != self._threshold or self._weak_uses_left == 0:
            self._weak_gram, self._weak_uses_left = weak.T @ weak, _WEAK_USES
        self._weak_uses_left -= 1
        return strong.T @ strong + self._weak_gram

    def _decompose(self, matrix: Array, threshold: float, precision: type) -> None:
        gram = self._gram(matrix.astype(precision, copy=False), threshold)
        squares, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
        singular = np.sqrt(np.maximum(squares, 0))
        self._singular, self._vectors = singular.astype(np.float32), vectors.astype(np.float32)
        if threshold < _FAR_BELOW * singular[0]:
            self._polar = matrix @ ((vectors / singular) @ vectors.T).astype(np.float32)
            return
        kept = singular > threshold
        self._basis = (vectors[:, kept] * np.sqrt(1 - threshold / singular[kept])).astype(np.float32)
        self._projector = self._basis @ self._basis.T


def corrected_projector(matrix: Array, vectors: Array, threshold: float) -> Array:
    """P to first order, from the V of a nearby matrix (Daleckii and Krein's formula).

    In that basis the Gram matrix is nearly diagonal, and float32 holds its small entries as well as its large ones.
    """
    rotated = matrix @ vectors
    gram = rotated.T @ rotated
    singular = np.sqrt(np.diag(gram)) + np.float32(1e-6 * threshold)
    floored = np.maximum(singular, np.float32(threshold))
    gaps, floored_gaps = singular[:, None] - singular, floored[:, None] - floored
    # The slope of max(1 - t / s, 0) between each two squared singular values.
    slopes = np.ones_like(gram) * (singular > threshold)
    np.divide(floored_gaps, gaps, out=slopes, where=gaps != 0)
    gram *= slopes * np.float32(threshold) / (floored[:, None] * floored) / (singular[:, None] + singular)
    np.fill_diagonal(gram, 1 - threshold / floored)
    return vectors @ gram @ vectors.T
