"""Marker features on an AnnData."""

from collections.abc import Collection
from dataclasses import dataclass, replace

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
    scaling,
)
from regionwise.api import stored_tree
from regionwise.api.state import (
    apart,
    codes_of,
    is_background,
    is_counts,
    raw_values,
    record,
    region_codes,
    require_preprocessed,
)
from regionwise.arrays import Array, Matrix
from regionwise.errors import InputError, examples
from regionwise.names import UNASSIGNED

_TESTS = {
    True: "a quasi-Poisson likelihood ratio test of the summed counts, with each spot's size factor as its offset",
    False: "a two-sided Wilcoxon rank-sum test",
}


@dataclass(frozen=True)
class _Test:
    adata: AnnData
    test: str
    min_fold_change: float
    max_p_adjusted: float
    correct_ties: bool
    only_markers: bool = False

    def __post_init__(self) -> None:
        require_preprocessed(self.adata)
        if self.test not in ("auto", "rank_sum"):
            raise InputError(f"unknown test {self.test!r}; choose from auto, rank_sum")

    @property
    def on_counts(self) -> bool:
        return self.test == "auto" and is_counts(self.adata)

    def table(self, labels: pd.Series, names: list[str], others: list[str], twins: pd.DataFrame | None) -> pd.DataFrame:
        """Rows for `names`. The spots of `others` only count as the rest, and any further spots not at all.

        Tissue is compared with tissue, where there are two kinds. A group that is mostly background is compared with
        the tissue too, and the other groups' background pixels take no part.
        """
        flagged, everyone = is_background(self.adata), names + others
        if not flagged.any():
            return self._table(labels, names, others, twins)
        shares = pd.Series(flagged).groupby(codes_of(labels, everyone)).mean()
        bare = [name for code, name in enumerate(everyone) if shares.get(code, 0) > 0.5]
        labels = labels.mask(flagged & (codes_of(labels, bare) < 0))
        tissue, tables = [name for name in everyone if name not in bare], []
        if own := [name for name in names if name in tissue]:
            rest = [name for name in others if name in tissue] if len(tissue) > 1 else bare
            tables.append(self._table(labels, own, rest, twins))
        for name in filter(bare.__contains__, names):
            tables.append(self._table(labels, [name], tissue or [other for other in bare if other != name], twins))
        return pd.concat([table for table in tables if len(table)] or [no_markers()], ignore_index=True)

    def _table(
        self, labels: pd.Series, names: list[str], others: list[str], twins: pd.DataFrame | None
    ) -> pd.DataFrame:
        groups, n_groups = codes_of(labels, names + others), len(names + others)
        if n_groups < 2:
            return no_markers()
        relabelled = None if twins is None else np.array([codes_of(twins[half], names + others) for half in twins])
        used = groups >= 0
        rows = slice(None) if used.all() else used
        raw, groups = _rows(raw_values(self.adata), rows), groups[rows]
        values = raw if self.on_counts else _rows(self.adata.layers["cpm"], rows)
        if self.test == "auto":
            again, halves = (
                (None, None) if relabelled is None else (relabelled[:, rows], stored_tree.halves(self.adata))
            )
            xy = apart(self.adata)[rows]
            compared = compare_groups(values, xy, groups, n_groups, self.on_counts, again, halves, self.correct_ties)
            compared = compared if self.on_counts else scaling.discounted(compared, raw, groups)
        else:
            compared = rank_sum.compare(values, groups, n_groups, correct_ties=self.correct_ties)
        limits = {"min_fold_change": self.min_fold_change, "max_p_adjusted": self.max_p_adjusted}
        return marker_table(
            compared, raw, groups, names, self.adata.var_names, **limits, only_markers=self.only_markers
        )

    def stacked(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        table = pd.concat([table for table in tables if len(table)] or [no_markers()], ignore_index=True)
        for column in self.adata.var.filter(["gene_id", "symbol"]):
            values = self.adata.var[column].to_numpy()[self.adata.var_names.get_indexer_for(table["feature"])]
            table.insert(table.columns.get_loc("share_inside"), column, values)
        return table

    def described(self, was_corrected: bool) -> str:
        said = (
            f"Each region was compared with the other regions by {_TESTS[self.on_counts]}, adjusted by the method of "
            f"Benjamini and Hochberg (1995, J R Stat Soc B 57, 289). Markers had a fold change above "
            f"{self.min_fold_change:g} and an adjusted p below {self.max_p_adjusted:g}."
        )
        if self.on_counts:
            said += " Size factors divided each gene's counts by its dispersion over the section."
        if is_background(self.adata).any():
            said += " Pixels that were flagged as background took no part in comparisons between regions of tissue."
        if self.test == "auto" and not self.on_counts:
            said += " The fold change also had to hold in the raw intensities, or against the median ion's."
        if was_corrected:
            return (
                f"{said} So that the clustering did not inflate it, each p-value had to hold on labels from the other "
                "half of the features, or in a test for a spatial pattern."
            )
        return f"{said} The p-values take the regions as given, and are optimistic if these data defined them."


def find_markers(
    adata: AnnData,
    groupby: str = "region",
    reference: str | None = None,
    *,
    test: str = "auto",
    min_fold_change: float = 1.5,
    max_p_adjusted: float = 0.01,
    correct_ties: bool = True,
) -> pd.DataFrame:
    """Test every feature in each group of spots, on measured values, never on imputed ones.

    Returns a row per group and feature, with the group in the column `region`; no rows with fewer than two groups.
    Isolated spots, and those with a missing value, are left out. Unassigned spots count only as the rest.

    Parameters
    ----------
    groupby
        Any column of `obs`. For regions that `detect_regions` found, p-values allow for their having been found.
    reference
        The group that each other one is compared with. By default, each is compared with all the rest.
    test
        "auto" tests counts by their sums, given each spot's depth. It tests intensities by their ranks, and
        discounts fold changes that come from scaling the spectra. "rank_sum" is the papers' plain test on ranks.
    correct_ties
        Without it, the test on ranks is scipy's `ranksums`, which the MIST paper used.

    Writes
    ------
    `uns["regionwise"]["markers"]`: the test that was used.
    """
    tested = _Test(adata, test, min_fold_change, max_p_adjusted, correct_ties)
    names, labels, twins = region_codes(adata, groupby)[1], adata.obs[groupby], stored_tree.twins_for(adata, groupby)
    rest = [UNASSIGNED] if (labels.astype(object) == UNASSIGNED).any() else []
    if reference is None:
        table = tested.stacked([tested.table(labels, names, rest, twins)])
    elif (reference := str(reference)) in names + rest:
        table = tested.stacked(
            [tested.table(labels, [name], [reference], twins) for name in names if name != reference]
        )
    else:
        raise InputError(f"the reference {reference!r} is not among the groups of {groupby!r} ({examples(names, 8)})")
    was_corrected = test == "auto" and twins is not None
    methods = tested.described(was_corrected) if len(table) else ""
    used = "counts" if tested.on_counts else "rank_sum"
    record(adata, "markers", {"test": used, "corrected": was_corrected, "methods": methods})
    return table


def find_subregion_markers(
    adata: AnnData,
    *,
    test: str = "auto",
    min_fold_change: float = 1.5,
    max_p_adjusted: float = 0.01,
    correct_ties: bool = True,
) -> pd.DataFrame:
    """As `find_markers`, for each subregion at every level against its siblings. Only markers get a row."""
    tested = replace(_Test(adata, test, min_fold_change, max_p_adjusted, correct_ties), only_markers=True)
    return tested.stacked(
        [tested.table(labels, names, [], twins) for labels, names, twins in stored_tree.splits(adata)]
    )


def lowered_features(adata: AnnData, regions: Collection[str]) -> dict[str, list[str]]:
    """For those of these regions and subregions that have any, the features lowered against their siblings."""
    tested, found = _Test(adata, "auto", MIN_FOLD_CHANGE, MAX_P_ADJUSTED, True), dict[str, list[str]]()
    top = adata.obs["region"], region_codes(adata)[1], stored_tree.twins_for(adata, "region")
    for labels, names, twins in (top, *stored_tree.splits(adata)):
        if set(names) & set(regions):
            table = tested.table(labels, names, [], twins).query("region in @regions and z_score < 0")
            is_lowered = (table["p_adjusted"] < MAX_P_ADJUSTED) & (2 ** -table["log2_fold_change"] > MIN_FOLD_CHANGE)
            found |= table[is_lowered].sort_values("z_score").groupby("region")["feature"].agg(list).to_dict()
    return found


def _rows(values: Matrix, rows: Array | slice) -> Matrix:
    return values if isinstance(rows, slice) else values[rows]
