"""The borders between the regions of an AnnData."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.annotate import borders
from regionwise.api.state import (
    apart,
    codes_of,
    depth_of,
    graph_of,
    modelled_values,
    record,
    region_codes,
    require_preprocessed,
    scale_of,
)
from regionwise.arrays import Array
from regionwise.names import UNASSIGNED
from regionwise.spatial import edges

_LEAST_FOLD, _LEVEL = 1.5, 0.01
_METHODS = (
    "At each border between two regions, stretches of a band along it were compared with the tissue on both sides, "
    "and nearer with farther tissue on each side, by a quasi-Poisson test at several widths. Findings had a fold "
    f"change above {_LEAST_FOLD:g} and a Benjamini-Hochberg adjusted p below {_LEVEL:g}."
)


@dataclass
class Borders:
    """Unassigned spots are a region here, and isolated ones count with the nearest region."""

    adata: AnnData
    groupby: str = "region"

    @cached_property
    def names(self) -> list[str]:
        names = region_codes(self.adata, self.groupby)[1]
        return names + [UNASSIGNED] * bool((codes_of(self.adata.obs[self.groupby], [UNASSIGNED]) == 0).any())

    @cached_property
    def xy(self) -> Array:
        return apart(self.adata) * (scale_of(self.adata) or 1)

    @cached_property
    def labels(self) -> Array:
        return edges.filled(self.xy, codes_of(self.adata.obs[self.groupby], self.names))

    @cached_property
    def crossings(self) -> Array:
        return edges.crossings(graph_of(self.adata), self.labels)

    @cached_property
    def distances(self) -> pd.DataFrame:
        found = edges.signed_distances(self.xy, self.labels, self.crossings)
        return pd.DataFrame(found, self.adata.obs_names, self.names, copy=False)

    def contacts(self) -> pd.DataFrame:
        pairs = pd.DataFrame(self.labels[self.crossings].T, columns=["region", "neighbour"])
        table = pairs.value_counts().rename("contacts").reset_index()
        table["share"] = table["contacts"] / table.groupby("region")["contacts"].transform("sum")
        return self._named(table.sort_values(["region", "contacts", "neighbour"], ascending=[True, False, True]))

    def features(self) -> pd.DataFrame:
        require_preprocessed(self.adata)
        layout = self.xy, self.labels, self.distances.to_numpy()
        table, tests = borders.border_features(
            modelled_values(self.adata), depth_of(self.adata), *layout, min_fold_change=_LEAST_FOLD, level=_LEVEL
        )
        tested = pd.DataFrame(tests, columns=["region", "neighbour", "is_peak"]).astype({"is_peak": bool})
        record(self.adata, "borders", {"tested": self._named(tested), "methods": _METHODS if tests else ""})
        return self._named(table.assign(feature=self.adata.var_names[table["feature"].to_numpy(int)]))

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        names = {side: np.array(self.names, object)[table[side].to_numpy(int)] for side in ("region", "neighbour")}
        return table.assign(**names).reset_index(drop=True)


def edge_distances(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Spots x regions: the distance to the region's edge, negative inside it and positive outside.

    It is in micrometres where the scale is known, and otherwise in the coordinates' unit. An edge is where a region
    meets another, not the rim of the tissue, so a region that touches none has no distances.
    """
    return Borders(adata, groupby).distances


def region_contacts(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Which regions touch: `region, neighbour`, their pairs of neighbouring spots, and that `share` of the edge."""
    return Borders(adata, groupby).contacts()


def border_features(adata: AnnData, groupby: str = "region") -> pd.DataFrame:
    """The features that peak at a border, or change with the distance from it; not those that only differ across it.

    Returns `region, neighbour, feature, kind, log2_fold_change, p_value, p_adjusted, width`, strongest first. `kind` is
    "peak", or "higher near" or "lower near" the neighbour, within the region. `width` is that of the band that showed
    it best, on each side of the border, in the unit of `edge_distances`. Short borders and thin regions cannot be
    tested: `uns["regionwise"]["borders"]["tested"]` lists the tests that were made.
    """
    return Borders(adata, groupby).features()
