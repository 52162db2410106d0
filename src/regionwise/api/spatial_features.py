"""Genes and ions that vary over space."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.annotate import patterns
from regionwise.annotate.spatial_test import spatial_test
from regionwise.api.state import (
    apart,
    depth_of,
    is_background,
    is_counts,
    modelled_values,
    record,
    region_codes,
    require_preprocessed,
)
from regionwise.arrays import Array, Sparse, columns_of, pooled, scale_rows
from regionwise.prepare.counts import MILLION
from regionwise.spatial.neighbours import neighbour_graph
from regionwise.spatial.tiles import centres, pitch, tiles
from regionwise.statistics import benjamini_hochberg

SIGNIFICANT = 0.05
COLUMNS = ["feature", "score", "p_value", "p_adjusted"]
_MOST_TESTED, _MOST_MAPPED = 100_000, 10_000  # locations, past which they are pooled
FEWEST_SPOTS = 40
_GROUPED, _DRAWN = 1_000, 30  # features in all, and of one pattern
_METHODS = (
    "Spatially variable features were found by the agreement of {} within square tiles of several sizes, over the "
    "section and within each region, with Benjamini-Hochberg adjustment. The strongest were grouped into patterns by "
    "average linkage on their spatial cross-correlation."
)


@dataclass(frozen=True)
class _Places:
    values: Sparse
    xy: Array
    depth: Array | None  # None for intensities

    @classmethod
    def of(cls, adata: AnnData) -> "_Places":
        require_preprocessed(adata)
        values = modelled_values(adata)
        if is_counts(adata):
            return cls(values, apart(adata), depth_of(adata))
        # Where one strong ion rises, scaling by the whole spectrum lowers every other.
        if adata.uns["regionwise"].get("qc", {}).get("normalisation", "tic") in ("tic", "rms"):
            values = scale_rows(values, MILLION / depth_of(adata).clip(1))
        return cls(values, apart(adata), None)

    def columns(self, places: Array) -> "_Places":
        return _Places(sparse.csr_matrix(columns_of(self.values, places)), self.xy, self.depth)

    def part(self, rows: Array, most: int) -> "_Places":
        """The locations of a mask, pooled into about half of `most` tiles if there are more than `most`."""
        xy, depth = self.xy[rows], None if self.depth is None else self.depth[rows]
        if len(xy) <= most:
            return _Places(self.values if rows.all() else self.values[rows], xy, depth)
        tile = np.full(len(rows), -1)
        tile[rows] = own = tiles(xy, pitch(xy) * np.ceil(np.sqrt(2 * len(xy) / most)))
        if depth is not None:
            return _Places(pooled(self.values, tile), centres(xy, own), np.bincount(own, depth))
        # The root of a mean would depend on the size of a tile, and the mean of roots does not.
        roots = scale_rows(pooled(self.values.sqrt(), tile), 1 / np.bincount(own))
        return _Places(roots.power(2), centres(xy, own), None)


def spatial_features(adata: AnnData, within: str | None = None) -> pd.DataFrame:
    """Test every gene or ion for a spatial pattern that depth does not explain. No regions are needed.

    Returns `feature, score, p_value, p_adjusted`, strongest first. The score is in standard deviations. Among the
    1,000 strongest, features whose maps are alike share a number in `pattern`.

    Parameters
    ----------
    within
        A column of `obs`, such as "region". Each of its groups of 40 spots or more is then tested on its own, without
        its boundary spots, and the table starts with `region`.
    """
    places = _Places.of(adata)
    if within is None:
        signal = "residuals from each spot's size factor" if is_counts(adata) else "the intensities' square roots"
        record(adata, "spatial_features", {"methods": _METHODS.format(signal)})
        return _tested(places, ~is_background(adata), adata.var_names)
    codes, names = region_codes(adata, within)
    codes = np.where(adata.obs.get("boundary", False) | is_background(adata), -1, codes)
    tables = [
        _tested(places, codes == code, adata.var_names).assign(region=name)
        for code, name in enumerate(names)
        if np.count_nonzero(codes == code) >= FEWEST_SPOTS
    ]
    stacked = pd.concat(tables or [pd.DataFrame()], ignore_index=True)
    return stacked.reindex(columns=["region", *COLUMNS, "pattern"])


def _tested(places: _Places, rows: Array, features: pd.Index) -> pd.DataFrame:
    part = places.part(rows, _MOST_TESTED)
    found = spatial_test(part.values, part.xy, part.depth)
    columns = features, found.score, found.p_value, benjamini_hochberg(found.p_value)
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))).sort_values("score", ascending=False, kind="stable")
    table["pattern"] = pd.Series(dtype="Int64")
    if len(leading := table[table["p_adjusted"] < SIGNIFICANT].head(_GROUPED)):
        mapped = part.columns(leading.index.to_numpy()).part(np.ones(len(part.xy), bool), _MOST_MAPPED)
        maps = patterns.residuals(mapped.values, mapped.depth)
        numbers = patterns.group_patterns(maps, neighbour_graph(mapped.xy), leading["score"].to_numpy())
        table.loc[leading.index[numbers > 0], "pattern"] = numbers[numbers > 0]
    return table.reset_index(drop=True)


def pattern_maps(adata: AnnData, table: pd.DataFrame) -> tuple[Array, dict[int, Array]]:
    """Coordinates, and each pattern's smoothed mean residual at them."""
    members = table.dropna(subset="pattern").groupby("pattern").head(_DRAWN)
    if members.empty:
        return np.empty((0, 2)), {}
    chosen = _Places.of(adata).columns(adata.var_names.get_indexer(members["feature"]))
    places = chosen.part(~is_background(adata), _MOST_TESTED)
    maps, mean = patterns.residuals(places.values, places.depth), patterns.averaging(neighbour_graph(places.xy))
    numbers = members["pattern"].to_numpy(int)
    return places.xy, {int(n): mean @ maps[:, numbers == n].mean(axis=1) for n in np.unique(numbers)}
