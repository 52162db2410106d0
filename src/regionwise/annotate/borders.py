"""Features that peak where two regions meet, or change with the distance from there.

Each side of a border has a band that touches it, a near zone and a far one. A peak must exceed the zones of both
sides, which no mixture of the two sides can do. A slope compares one side's near and far zones, so mixing in the band
makes none either. The replicates are stretches of a zone, not spots, since neighbouring spots are alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from regionwise.annotate.markers import counts
from regionwise.core.arrays import Array, Sparse, binned, totals
from regionwise.spatial.tiles import pitch, renumbered, tiles

COLUMNS = ["region", "neighbour", "feature", "kind", "log2_fold_change", "p_value", "p_adjusted", "width"]
_FIRST_WIDTH, _GROWTH = 1.2, 3  # of the band, in locations
_ZONES = (1, 2.5, 6)  # where the band, the near zone and the far one end, in widths
_STRETCH = 3  # widths
_FEWEST_STRETCHES = 5
_LEAST_SUM = 20

Test = tuple[int, int, bool]  # the region, its neighbour, and whether the test is for a peak


@dataclass(frozen=True)
class _Finding:
    key: Test
    width: float
    features: Array
    log_fold: Array
    p_value: Array


def border_features(
    values: Sparse,
    depth: Array,
    coordinates: Array,
    labels: Array,
    distances: Array,
    *,
    min_fold_change: float,
    level: float,
) -> tuple[pd.DataFrame, list[Test]]:
    """What passes, and the tests that could be made. Regions and features are given by their numbers.

    Locations of depth 0 take no part.
    """
    by_test: dict[Test, list[_Finding]] = {}
    for finding in _findings(values, depth, coordinates, labels, distances):
        by_test.setdefault(finding.key, []).append(finding)
    tables = [_at_best_width(findings, values.shape[1]) for findings in by_test.values()]
    if not tables:
        return pd.DataFrame(columns=COLUMNS), []
    table = pd.concat(tables, ignore_index=True)
    table["p_adjusted"] = stats.false_discovery_control(table["p_value"].to_numpy())
    table = table[(table["p_adjusted"] < level) & (table["log2_fold_change"].abs() > np.log2(min_fold_change))]
    # The flank of a peak is no finding of its own.
    border = table.assign(
        low=table[["region", "neighbour"]].min(axis=1), high=table[["region", "neighbour"]].max(axis=1)
    )
    has_peak = (border["kind"] == "peak").groupby([border["low"], border["high"], border["feature"]]).transform("any")
    table = table[(table["kind"] == "peak") | ~has_peak]
    return table.sort_values("p_value", kind="stable")[COLUMNS], sorted(by_test)


def nearest_others(labels: Array, distances: Array) -> tuple[Array, Array, Array]:
    """Each location's nearest other region, the way to it, and the way to the next."""
    other, first, second = np.full(len(labels), -1), *np.full((2, len(labels)), np.inf, np.float32)
    for label, signed in enumerate(distances.T):
        way = np.where((labels == label) | np.isnan(signed), np.inf, signed)
        other[way < first] = label
        first, second = np.minimum(first, way), np.minimum(second, np.maximum(first, way))
    return other, first, second


def _findings(values: Sparse, depth: Array, coordinates: Array, labels: Array, distances: Array) -> Iterator[_Finding]:
    (other, way, third), has_part = nearest_others(labels, distances), depth > 0
    n, width = distances.shape[1], _FIRST_WIDTH * pitch(coordinates)
    while width < way[other >= 0].max(initial=0):
        zone = np.searchsorted(width * np.array(_ZONES), way)
        used = (zone < len(_ZONES)) & (third > _ZONES[1] * width) & has_part
        if used.any():
            kinds = (labels[used] * n + other[used]) * len(_ZONES) + zone[used]
            stretch = np.full(len(labels), -1)
            stretch[used] = renumbered(tiles(coordinates[used], _STRETCH * width) * (kinds.max() + 1) + kinds)
            kind_of = np.zeros(stretch.max() + 1, int)
            kind_of[stretch[used]] = kinds
            sides, zones = np.divmod(kind_of, len(_ZONES))
            sums, exposure = binned(values, stretch), np.bincount(stretch[used], depth[used])
            for first, second in {tuple(sorted(divmod(side, n))) for side in sides.tolist()}:
                rows = np.flatnonzero((sides == first * n + second) | (sides == second * n + first))
                is_second = sides[rows] == second * n + first
                yield from _at_border((first, second), width, sums[rows], exposure[rows], is_second, zones[rows])
        width *= _GROWTH


def _at_border(
    pair: tuple[int, int], width: float, sums: Sparse, depth: Array, is_second: Array, zone: Array
) -> Iterator[_Finding]:
    features = np.flatnonzero(totals(sums, axis=0) >= _LEAST_SUM)
    sums = sums[:, features]

    def contrast(one: Array, other: Array) -> tuple[Array, Array] | None:
        if min(one.sum(), other.sum()) < _FEWEST_STRETCHES or not len(features):
            return None
        compared = counts.compare(sums, np.where(one, 0, np.where(other, 1, -1)), 2, depth)
        return np.log2(compared.fold_change[0]), compared.p_value[0]

    sides = ~is_second, is_second
    against = [found for side in sides if (found := contrast(zone == 0, side & (zone > 0)))]
    if len(against) == 2:
        folds, p_values = np.swapaxes(against, 0, 1)
        fold = folds.min(axis=0)
        yield _Finding((*pair, True), width, features, fold, np.where(fold > 0, p_values.max(axis=0), 1))
    for side, (region, neighbour) in zip(sides, (pair, pair[::-1]), strict=True):
        if found := contrast(side & (zone == 1), side & (zone == 2)):
            yield _Finding((region, neighbour, False), width, features, *found)


def _at_best_width(findings: list[_Finding], n_features: int) -> pd.DataFrame:
    p_values, folds = np.full((2, len(findings), n_features), np.inf)
    for row, finding in enumerate(findings):
        p_values[row, finding.features], folds[row, finding.features] = finding.p_value, finding.log_fold
    features = np.flatnonzero(np.isfinite(p_values).any(axis=0))
    best = p_values[:, features].argmin(axis=0)
    (region, neighbour, is_peak), fold = findings[0].key, folds[best, features]
    return pd.DataFrame(
        {
            "region": region,
            "neighbour": neighbour,
            "feature": features,
            "kind": np.array(["lower near", "higher near", "peak"], object)[np.where(is_peak, 2, fold > 0)],
            "log2_fold_change": fold,
            "p_value": np.minimum(p_values[best, features] * len(findings), 1),
            "width": np.array([finding.width for finding in findings])[best],
        }
    )
