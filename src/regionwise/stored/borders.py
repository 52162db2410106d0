"""The borders between the regions of an AnnData."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.annotate import borders
from regionwise.core.arrays import Array
from regionwise.core.metadata import record
from regionwise.spatial import edges
from regionwise.stored.regions import Regions, codes_of
from regionwise.stored.sample import apart, depth_of, graph_of, modelled_values, require_preprocessed, scale_of

_LEAST_FOLD, _LEVEL = 1.5, 0.01


@dataclass
class Borders:
    """Unassigned spots are a region here, and isolated ones count with the nearest region."""

    adata: AnnData
    regions: Regions

    @property
    def names(self) -> list[str]:
        return self.regions.names + self.regions.rest

    @cached_property
    def xy(self) -> Array:
        return apart(self.adata) * (scale_of(self.adata) or 1)

    @cached_property
    def labels(self) -> Array:
        return edges.filled(self.xy, codes_of(self.regions.labels, self.names))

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
        record(self.adata, borders={"tested": self._named(tested), "min_fold_change": _LEAST_FOLD, "level": _LEVEL})
        return self._named(table.assign(feature=self.adata.var_names[table["feature"].to_numpy(int)]))

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        names = {side: np.array(self.names, object)[table[side].to_numpy(int)] for side in ("region", "neighbour")}
        return table.assign(**names).reset_index(drop=True)
