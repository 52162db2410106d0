"""Errors and correlations."""

import numpy as np
from scipy.stats import rankdata

from regionwise.core.arrays import Array, Sparse, totals, unit_rows


def rmse(estimate: Array, truth: Array) -> float:
    return float(np.sqrt(np.mean((estimate - truth) ** 2, dtype=np.float64)))


def pearson(a: Array, b: Array) -> float:
    """Zero where either side is constant."""
    first, second = unit_rows(np.array([a, b], dtype=np.float64))
    return float(first @ second)


def pearson_by_column(a: Array, b: Array, chosen: Array) -> Array:
    """Over each column's chosen rows."""
    centred = (np.where(chosen, side - side.mean(axis=0, dtype=np.float64, where=chosen), 0) for side in (a, b))
    first, second = (unit_rows(side.T) for side in centred)
    return (first * second).sum(axis=1)


def ranks_among(values: Array, chosen: Array) -> Array:
    """Each column's ranks among its chosen rows, but for a shift."""
    return rankdata(np.where(chosen, values, -np.inf), axis=0)


def spearman_matrix(values: Array) -> Array:
    """Rank correlations between columns. A constant column has none with the others."""
    units = unit_rows(rankdata(values, axis=0).T)
    return units @ units.T


def thinning_deviance(estimate: Array, train: Sparse, test: Sparse, floor: float = 0.01) -> float:
    """Poisson deviance per test molecule, of the estimate's shares scaled to each spot's test total.

    A `floor` of the slide's own gene shares is mixed in, so that a predicted zero costs a finite amount.
    """
    slide = totals(train, axis=0)
    slide = np.maximum(slide, 0.5) / np.maximum(slide, 0.5).sum()
    held = test.tocoo()
    sums = totals(estimate, axis=1)[held.row]
    shares = np.divide(estimate[held.row, held.col], sums, out=slide[held.col], where=sums > 0)
    expected = ((1 - floor) * shares + floor * slide[held.col]) * totals(test, axis=1)[held.row]
    # Expected and observed totals agree in every spot, so the deviance's linear terms cancel.
    return float(2 * np.sum(held.data * np.log(held.data / expected)) / held.data.sum(dtype=np.float64))
