"""Non-negative low-rank completion by iterated singular value shrinkage (Mongia et al. 2019, as MIST uses it)."""

from collections.abc import Iterator

import numba
import numpy as np
from numpy.typing import ArrayLike

from regionwise.core.arrays import Array, dense
from regionwise.core.errors import InputError
from regionwise.core.limits import MAX_GRAM_SIDE
from regionwise.denoise.shrinkage import Shrinker

STEP = 1.1
DECAY = 0.7
LAST_PENALTY = 1e-4  # as a share of the first
STEPS_PER_PENALTY = 20
TOLERANCE = 1e-4
_BETWEEN_LEAPS = 2  # computed steps, before one that is taken together with a guess at the next
_RUN = 4096  # values that are summed in float32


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
    """Estimate the zeros of a matrix, by MIST's low-rank solver.

    Each step moves the estimate X towards the observed values, B = X + mask (Y - X) / 1.1, shrinks B's singular values
    by penalty / 2.2 and clips at zero. The penalty falls whenever the objective settles.

    Parameters
    ----------
    values
        A dense or sparse matrix of non-negative values, in which a zero is missing.

    Returns
    -------
    A dense matrix, of float32 or float64 as given, with the observed values unchanged.

    Examples
    --------
    >>> completed = rw.complete_matrix([[1.0, 2.0], [2.0, 0.0], [3.0, 6.0]])
    """
    given = dense(values)
    if given.ndim != 2 or not np.isfinite(given).all() or (given < 0).any():
        raise InputError("complete_matrix needs a two-dimensional array of finite, non-negative values")
    check_gram_size(given.shape)
    result = given.astype(np.result_type(given.dtype, np.float32))
    if not given.any():
        return result
    # A power of two brings any unit into float32's range without rounding.
    unit = 2.0 ** np.ceil(np.log2(float(given.max())))
    tall = result if given.shape[0] > given.shape[1] else result.T
    peaks = tall.max(axis=1)
    seen = np.argsort(-peaks, kind="stable")[: np.count_nonzero(peaks)]  # rows of zeros stay so, and change nothing
    observed = tall[seen]
    estimate = _iterate(np.ascontiguousarray(observed / unit, np.float32), unit)
    tall[seen] = observed + estimate * result.dtype.type(unit) * (observed == 0)
    return result


def _iterate(observed: Array, unit: float) -> Array:
    """Returns B, which equals X wherever a value is missing."""
    moved = observed / np.float32(STEP)
    shrinker = Shrinker()
    objective = float(np.linalg.norm(observed))
    for penalty in penalties(float(observed.max())):
        changes: list[float] = []  # of the objective, at each step
        last_leap = 0
        while len(changes) < STEPS_PER_PENALTY:
            is_due = shrinker.is_steady and last_leap + _BETWEEN_LEAPS <= len(changes) < STEPS_PER_PENALTY - 1
            leap = _shrinking_rate(changes, objective) if is_due else 0
            blocks = shrinker.shrink(moved, penalty / (2 * STEP))
            sums = [_clip_and_move(own, observed[rows], moved[rows], np.float32(leap)) for rows, own in blocks]
            squared_error, total = np.sum(sums, axis=0)
            # The second term is quadratic in the unit, so the stopping rule needs the original one.
            previous, objective = objective, np.sqrt(squared_error) + penalty * unit * total
            changes.append(objective - previous)
            if abs(objective - previous) < TOLERANCE * (objective + previous):
                break
            if leap:
                changes.append(leap * changes[-1])
                objective, last_leap = objective + changes[-1], len(changes)
    return moved


def _shrinking_rate(changes: list[float], objective: float) -> float:
    """Where steps shrink slowly and the end is not near, the next is that share of the last. Else zero."""
    if len(changes) < 2 or abs(changes[-1]) < 2 * TOLERANCE * objective:
        return 0
    rate = changes[-1] / changes[-2]
    return rate if 0.6 < rate < 1 else 0


@numba.njit(cache=True, nogil=True, fastmath=True)
def _clip_and_move(shrunken: Array, observed: Array, moved: Array, leap: np.float32) -> tuple[float, float]:
    """Write the next B in one pass, and sum the objective's two terms on the way."""
    zero, rate = np.float32(0), np.float32(1 / STEP)
    xs, ys, out = shrunken.ravel(), observed.ravel(), moved.ravel()
    squared_error = total = 0.0
    for start in range(0, len(xs), _RUN):
        run_error = run_total = zero
        x_run, y_run, out_run = xs[start : start + _RUN], ys[start : start + _RUN], out[start : start + _RUN]
        for j in range(len(x_run)):
            x, y = max(x_run[j], zero), y_run[j]
            gap = y - x if y > zero else zero
            run_error += gap * gap
            run_total += x
            new = x + rate * gap
            out_run[j] = max(new + leap * (new - out_run[j]), zero)
        squared_error += float(run_error)
        total += float(run_total)
    return squared_error, total
