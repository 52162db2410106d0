"""Marker tests between the groups of an AnnData."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.annotate.markers import (
    MAX_P_ADJUSTED,
    MIN_FOLD_CHANGE,
    compare_groups,
    marker_table,
    no_markers,
    rank_sum,
)
from regionwise.core.arrays import Array, Matrix
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.stored.regions import Level, Regions, codes_of
from regionwise.stored.sample import (
    apart,
    is_background,
    modality_of,
    modelled_values,
    raw_values,
    require_preprocessed,
)


@dataclass(frozen=True)
class MarkerTest:
    adata: AnnData
    regions: Regions
    test: str = "auto"
    min_fold_change: float = MIN_FOLD_CHANGE
    max_p_adjusted: float = MAX_P_ADJUSTED
    correct_ties: bool = True
    only_markers: bool = False

    def __post_init__(self) -> None:
        require_preprocessed(self.adata)
        if self.test not in ("auto", "rank_sum"):
            raise InputError(f"unknown test {self.test!r}; choose from auto, rank_sum")

    def table(self, level: Level, names: list[str], others: list[str]) -> pd.DataFrame:
        """Rows for `names`. The spots of `others` only count as the rest, and any further spots not at all.

        Tissue is compared with tissue, where there are two kinds. A group that is mostly background is compared with
        the tissue too, and the other groups' background pixels take no part.
        """
        flagged, everyone = is_background(self.adata), names + others
        if not flagged.any():
            return self._table(level, names, others)
        shares = pd.Series(flagged).groupby(codes_of(level.labels, everyone)).mean()
        bare = [name for code, name in enumerate(everyone) if shares.get(code, 0) > 0.5]
        level = Level(level.labels.mask(flagged & (codes_of(level.labels, bare) < 0)), level.relabelled)
        tissue, tables = [name for name in everyone if name not in bare], []
        if own := [name for name in names if name in tissue]:
            rest = [name for name in others if name in tissue] if len(tissue) > 1 else bare
            tables.append(self._table(level, own, rest))
        for name in filter(bare.__contains__, names):
            tables.append(self._table(level, [name], tissue or [other for other in bare if other != name]))
        return pd.concat([table for table in tables if len(table)] or [no_markers()], ignore_index=True)

    def _table(self, level: Level, names: list[str], others: list[str]) -> pd.DataFrame:
        adata, modality, everyone = self.adata, modality_of(self.adata), names + others
        if len(everyone) < 2:
            return no_markers()
        used = (groups := codes_of(level.labels, everyone)) >= 0
        raw, groups = _rows(raw_values(adata), used), groups[used]
        if self.test == "auto":
            halves = () if level.relabelled is None else level.relabelled.items()
            relabelled = np.array([codes_of(labels, everyone)[used] for _, labels in halves]) if halves else None
            values = _rows(modelled_values(adata), used) if modality.modelled_layer else raw
            validation = relabelled, self.regions.halves
            compared = compare_groups(
                values, apart(adata)[used], groups, len(everyone), modality, *validation, self.correct_ties
            )
            compared = modality.discounted(compared, raw, groups)
        else:
            cpm = _rows(adata.layers[Key.cpm], used)
            compared = rank_sum.compare(cpm, groups, len(everyone), correct_ties=self.correct_ties)
        limits = {"min_fold_change": self.min_fold_change, "max_p_adjusted": self.max_p_adjusted}
        return marker_table(compared, raw, groups, names, adata.var_names, **limits, only_markers=self.only_markers)

    def stacked(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        table = pd.concat([table for table in tables if len(table)] or [no_markers()], ignore_index=True)
        for column in self.adata.var.filter(["gene_id", "symbol"]):
            values = self.adata.var[column].to_numpy()[self.adata.var_names.get_indexer_for(table["feature"])]
            table.insert(table.columns.get_loc("share_inside"), column, values)
        return table

    def lowered(self, wanted: list[str]) -> dict[str, list[str]]:
        """For those of these regions and subregions that have any, the features lowered against their siblings."""
        found: dict[str, list[str]] = {}
        for level, names in ((self.regions.levels[0], self.regions.names), *self.regions.splits()):
            if set(names) & set(wanted):
                table = self.table(level, names, []).query("region in @wanted and z_score < 0")
                is_sure = table["p_adjusted"] < self.max_p_adjusted
                table = table[is_sure & (2 ** -table["log2_fold_change"] > self.min_fold_change)]
                found |= table.sort_values("z_score").groupby("region")["feature"].agg(list).to_dict()
        return found


def _rows(values: Matrix, used: Array) -> Matrix:
    return values if used.all() else values[used]
