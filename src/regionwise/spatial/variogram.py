"""Matheron's experimental variogram, and the fit of a model to it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.spatial import KDTree

from regionwise.core.arrays import Array
from regionwise.spatial.covariance import Covariance
from regionwise.spatial.neighbours import find_lattice

MAX_POINTS = 3_000  # of a region; more are subsampled, since the pairs grow with their square
MIN_POINTS = 30
_BINS = 15


def experimental_variogram(
    coordinates: Array, values: Array, edges: Array, direction: float | None = None, tolerance: float = 1.0
) -> pd.DataFrame:
    """Half the mean squared difference of the pairs in each bin [edges[i], edges[i + 1]) that has any.

    Several columns of `values` are averaged. `direction` keeps the pairs within `tolerance` degrees of it.
    """
    return _on_pairs(coordinates, edges, direction, tolerance)(values)


def _on_pairs(
    coordinates: Array, edges: Array, direction: float | None = None, tolerance: float = 1.0
) -> Callable[[Array], pd.DataFrame]:
    """Finding the pairs is most of the work, and serves any number of features."""
    start, end = KDTree(coordinates).query_pairs(edges[-1], output_type="ndarray").T
    across, down = (axis[end] - axis[start] for axis in coordinates.T)
    distance = np.hypot(across, down)
    used = (distance >= edges[0]) & (distance < edges[-1])
    if direction is not None:
        used &= np.abs((np.degrees(np.arctan2(down, across)) - direction + 90) % 180 - 90) <= tolerance
    start, end, bins = start[used], end[used], pd.Categorical(np.digitize(distance[used], edges))

    def means(values: Array | float) -> Array:
        return pd.Series(values).groupby(bins, observed=False).mean().to_numpy()

    def variogram(values: Array) -> pd.DataFrame:
        columns = np.ascontiguousarray(values.reshape(len(values), -1).T, np.float64)
        halves = sum((column[start] - column[end]) ** 2 for column in columns) / (2 * len(columns))
        return pd.DataFrame({"distance": lags, "semivariance": means(halves), "pairs": pairs})

    lags, pairs = means(distance[used]), np.bincount(bins.codes)
    return variogram


def fit_variogram(variogram: pd.DataFrame, model: str = "spherical") -> Covariance:
    """Least squares, weighted by pairs over squared distance as in gstat. The range is at most twice the last lag."""
    distance, observed = variogram["distance"].to_numpy(), variogram["semivariance"].to_numpy()
    reach, height = distance.max(), observed.max() or 1.0
    weights = np.sqrt(variogram["pairs"].to_numpy()) / distance

    def candidate(p: Array) -> Covariance:
        return Covariance(float(p[0] * reach), float((p[1] + p[2]) * height), float(p[2] * height), model)

    def residuals(p: Array) -> Array:
        return weights / weights.max() * (candidate(p).semivariance(distance) - observed) / height

    fits = [least_squares(residuals, (start, 0.8, 0.1), bounds=((1e-3, 0, 0), (2, 4, 1))) for start in (0.2, 0.7)]
    return candidate(min(fits, key=lambda fit: fit.cost).x)


def regional_variograms(coordinates: Array, values: pd.DataFrame, regions: dict[str, Array]) -> pd.DataFrame:
    """The variogram of each column within each region's locations, with the fitted spherical model on every row."""
    spacing, tables = find_lattice(coordinates).spacing, []
    for region, members in regions.items():
        if len(members) < MIN_POINTS:
            continue
        members = np.random.default_rng(0).permutation(members)[:MAX_POINTS]
        reach = max(np.hypot(*np.ptp(coordinates[members], axis=0)) / 3, 4 * spacing)
        edges = np.arange(spacing / 2, reach + spacing, spacing * np.ceil(reach / spacing / _BINS))
        variogram = _on_pairs(coordinates[members], edges)
        for feature, column in values.items():
            table = variogram(column.to_numpy()[members])
            if len(table) >= 3:
                fit = fit_variogram(table)
                tables.append(
                    table.assign(region=region, feature=feature, nugget=fit.nugget, sill=fit.sill, range=fit.range)
                )
    columns = ["region", "feature", "distance", "semivariance", "pairs", "nugget", "sill", "range"]
    return pd.concat(tables)[columns] if tables else pd.DataFrame(columns=columns)
