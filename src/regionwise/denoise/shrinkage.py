"""Singular value shrinkage of a wide float32 matrix that changes little from one call to the next.

For B = U S V', the shrunken matrix U max(S - t, 0) V' equals P B with P = U max(1 - t / S, 0) U'.
U and S come from the small Gram matrix B B', so B needs no SVD.
"""

import numpy as np
from scipy import linalg

from regionwise.arrays import Array

_SETTLED = 0.005  # an old P may misplace this share of what the shrinkage removes
_FAR_BELOW = 0.2  # a threshold under this share of every singular value leaves U V' as it is
_SINGLE_PRECISION_RANGE = 300  # of singular values; their squares then span 1e5 of float32's 1e7


class Shrinker:
    def __init__(self, first: Array) -> None:
        self._spare = np.empty_like(first)
        self._threshold = np.inf
        self._singular = np.ones(1)
        self._basis = self._projector = np.empty((0, 0))
        self._polar: Array | None = None
        self._interval = self._uses_left = 0

    def shrink(self, matrix: Array, threshold: float) -> Array:
        """Overwrites `matrix` or keeps it as scratch space. Thresholds must not rise."""
        if self._polar is None and (threshold != self._threshold or self._uses_left == 0):
            self._decompose(matrix, threshold)
        if self._polar is not None:
            linalg.blas.saxpy(self._polar.ravel(), matrix.ravel(), a=-threshold)  # B - t U V', in place
            return matrix
        self._uses_left -= 1
        shrunken, self._spare = self._spare, matrix
        if 2 * self._basis.shape[1] < len(matrix):
            return np.matmul(self._basis, self._basis.T @ matrix, out=shrunken)
        return np.matmul(self._projector, matrix, out=shrunken)

    def _decompose(self, matrix: Array, threshold: float) -> None:
        is_wide_range = self._singular[-1] > _SINGLE_PRECISION_RANGE * max(self._singular[0], threshold)
        rows = matrix.astype(np.float64) if is_wide_range else matrix
        squares, vectors = linalg.eigh(rows @ rows.T, driver="evd", overwrite_a=True, check_finite=False)
        singular = self._singular = np.sqrt(np.maximum(squares, 0))
        if threshold < _FAR_BELOW * singular[0]:
            self._polar = ((vectors / singular) @ vectors.T).astype(np.float32) @ matrix
            return
        kept = singular > threshold
        self._basis = (vectors[:, kept] * np.sqrt(1 - threshold / singular[kept])).astype(np.float32)
        previous, self._projector = self._projector, self._basis @ self._basis.T
        # While a fresh P does what the last one did, use it for three times as many steps.
        is_settled = threshold == self._threshold and (
            np.linalg.norm((self._projector - previous) @ vectors * singular)
            < _SETTLED * np.linalg.norm(np.minimum(singular, threshold))
        )
        self._interval = self._uses_left = 3 * self._interval if is_settled else 1
        self._threshold = threshold
