"""Tests of an AnnData's features for spatial patterns, on bins where the locations are many."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse, stats

from regionwise.annotate import patterns
from regionwise.annotate.spatial_test import spatial_test
from regionwise.core.arrays import Array, Sparse, binned, columns_of, scale_rows
from regionwise.core.metadata import recorded
from regionwise.modalities import COUNTS
from regionwise.prepare.counts import MILLION
from regionwise.spatial.neighbours import neighbour_graph
from regionwise.spatial.tiles import centres, pitch, tiles
from regionwise.stored.sample import apart, depth_of, is_background, modality_of, modelled_values, require_preprocessed

SIGNIFICANT = 0.05
COLUMNS = ["feature", "score", "p_value", "p_adjusted"]
_MOST_TESTED, _MOST_MAPPED = 100_000, 10_000  # locations, past which they are pooled
FEWEST_SPOTS = 40
_GROUPED, _DRAWN = 1_000, 30  # features in all, and of one pattern


@dataclass(frozen=True)
class Places:
    values: Sparse
    xy: Array
    depth: Array | None  # None for intensities

    @classmethod
    def of(cls, adata: AnnData) -> "Places":
        require_preprocessed(adata)
        values = modelled_values(adata)
        if modality_of(adata) is COUNTS:
            return cls(values, apart(adata), depth_of(adata))
        # Where one strong ion rises, scaling by the whole spectrum lowers every other.
        if recorded(adata, "qc").get("normalisation", "tic") in ("tic", "rms"):
            values = scale_rows(values, MILLION / depth_of(adata).clip(1))
        return cls(values, apart(adata), None)

    def columns(self, places: Array) -> "Places":
        return Places(sparse.csr_matrix(columns_of(self.values, places)), self.xy, self.depth)

    def part(self, rows: Array, most: int) -> "Places":
        """The locations of a mask, pooled into about half of `most` tiles if there are more than `most`."""
        xy, depth = self.xy[rows], None if self.depth is None else self.depth[rows]
        if len(xy) <= most:
            return Places(self.values if rows.all() else self.values[rows], xy, depth)
        tile = np.full(len(rows), -1)
        tile[rows] = own = tiles(xy, pitch(xy) * np.ceil(np.sqrt(2 * len(xy) / most)))
        if depth is not None:
            return Places(binned(self.values, tile), centres(xy, own), np.bincount(own, depth))
        # The root of a mean would depend on the size of a tile, and the mean of roots does not.
        roots = scale_rows(binned(self.values.sqrt(), tile), 1 / np.bincount(own))
        return Places(roots.power(2), centres(xy, own), None)


def tested(places: Places, rows: Array, features: pd.Index) -> pd.DataFrame:
    part = places.part(rows, _MOST_TESTED)
    found = spatial_test(part.values, part.xy, part.depth)
    columns = features, found.score, found.p_value, stats.false_discovery_control(found.p_value)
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
    chosen = Places.of(adata).columns(adata.var_names.get_indexer(members["feature"]))
    places = chosen.part(~is_background(adata), _MOST_TESTED)
    maps, mean = patterns.residuals(places.values, places.depth), patterns.averaging(neighbour_graph(places.xy))
    numbers = members["pattern"].to_numpy(int)
    return places.xy, {int(n): mean @ maps[:, numbers == n].mean(axis=1) for n in np.unique(numbers)}
