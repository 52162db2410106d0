"""Non-negative low-rank completion by iterated singular value shrinkage (Mongia et al. 2019, as MIST uses it)."""

from collections.abc import Iterator

import numba
import numpy as np
from numpy.typing import ArrayLike

from regionwise.arrays import Array, dense
from regionwise.denoise.shrinkage import Shrinker
from regionwise.errors import InputError
from regionwise.limits import MAX_GRAM_SIDE

STEP = 1.1
DECAY = 0.7
LAST_PENALTY = 1e-4  # as a share of the first
STEPS_PER_PENALTY = 20
TOLERANCE = 1e-4


def penalties(largest_value: float) -> Iterator[float]:
    penalty = first = DECAY * largest_value
    while penalty > LAST_PENALTY * first:
        yield penalty
        penalty *= DECAY


def check_gram_size(shape: tuple[int, ...]) -> None:
    if min(shape) > MAX_GRAM_SIDE:
        raise InputError(
            f"low-rank completion of {shape[0]:,} x {shape[1]:,} values is past its limit of "
            f"{MAX_GRAM_SIDE:,} on the shorter side; set impute.method to counts"
        )


def complete_matrix(values: ArrayLike) -> Array:
    """Estimate the zeros of a non-negative matrix. Returns float32 or float64 as given, observed values unchanged.

    Each step moves the estimate X towards the observed values, B = X + mask (Y - X) / 1.1, shrinks B's
    singular values by penalty / 2.2 and clips at zero. The penalty falls whenever the objective settles.
    """
    given = dense(values)
    if given.ndim != 2 or not np.isfinite(given).all() or (given < 0).any():
        raise InputError("complete_matrix needs a two-dimensional array of finite, non-negative values")
    check_gram_size(given.shape)
    result = given.astype(np.result_type(given.dtype, np.float32))
    if not given.any():
        return result
    wide = given.shape[0] <= given.shape[1]
    # A power of two brings any unit into float32's range without rounding.
    unit = 2.0 ** np.ceil(np.log2(float(given.max())))
    oriented = given if wide else given.T
    # Columns of zeros change nothing, and rows of whole cache lines multiply faster.
    observed = np.zeros((len(oriented), -(-oriented.shape[1] // 16) * 16), np.float32)
    observed[:, : oriented.shape[1]] = oriented / unit
    estimate = _iterate(observed, unit)[:, : oriented.shape[1]]
    result += (estimate if wide else estimate.T) * result.dtype.type(unit) * (given == 0)
    return result


def _iterate(observed: Array, unit: float) -> Array:
    """Returns B, which equals X wherever a value is missing."""
    moved = observed / np.float32(STEP)
    shrinker = Shrinker(moved)
    objective = float(np.linalg.norm(observed))
    for penalty in penalties(float(observed.max())):
        for _ in range(STEPS_PER_PENALTY):
            moved = shrinker.shrink(moved, penalty / (2 * STEP))
            squared_error, total = _clip_and_move(moved, observed)
            # The second term is quadratic in the unit, so the stopping rule needs the original one.
            previous, objective = objective, np.sqrt(squared_error) + penalty * unit * total
            if abs(objective - previous) < TOLERANCE * (objective + previous):
                break
    return moved


@numba.njit(cache=True, nogil=True, fastmath=True)
def _clip_and_move(estimate: Array, observed: Array) -> tuple[float, float]:
    """Turn the shrunken matrix into the next B in one pass, and sum the objective's two terms on the way."""
    zero, rate = np.float32(0), np.float32(1 / STEP)
    squared_error = total = 0.0
    for i in range(estimate.shape[0]):
        row_error = row_total = zero
        for j in range(estimate.shape[1]):
            x, y = max(estimate[i, j], zero), observed[i, j]
            gap = y - x if y > zero else zero
            row_error += gap * gap
            row_total += x
            estimate[i, j] = x + rate * gap
        squared_error += float(row_error)
        total += float(row_total)
    return squared_error, total
