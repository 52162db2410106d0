"""Conditions compared across the samples of a joint run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.annotate import enrichment
from regionwise.api.state import modelled_values, record, region_codes
from regionwise.arrays import Array, group_sums
from regionwise.cohort.conditions import compare_shares, compare_sums
from regionwise.cohort.design import Design, design_for, typed
from regionwise.errors import InputError
from regionwise.statistics import benjamini_hochberg

MIN_SPOTS = 10
SIGNIFICANT = 0.05
COMPARISON = ["condition", "reference"]
_TEST = ["p_value", "p_adjusted", "test", "n_condition", "n_reference"]

Covariates = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class _Cohort:
    condition_of: Mapping[str, str]
    pair_of: Mapping[str, str] | None
    covariates: Covariates | None

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self.covariates).reindex(list(self.condition_of))
        for name, cells in table.items():
            if cells.isna().any():
                raise InputError(f"sample {cells.index[cells.isna()][0]!r} has no value for the covariate {name!r}")
        return typed(table)

    def comparisons(self, samples: pd.Series, usable: Array) -> Iterator[tuple[dict[str, str], Array, Design]]:
        condition, covariates = samples.map(self.condition_of), self.table()
        for reference, other in combinations(dict.fromkeys(self.condition_of.values()), 2):
            rows = usable & condition.isin([reference, other]).to_numpy()
            is_other = (condition[rows] == other).to_numpy()
            if is_other.any() and not is_other.all():
                design = design_for(is_other, samples[rows].map(self.pair_of or {}), covariates.loc[samples[rows]])
                yield {"condition": other, "reference": reference}, rows, design

    def described(self) -> str:
        kinds = self.table().dtypes.items()
        terms = [f"{name} (as {'groups' if kind.kind == 'O' else 'a number'})" for name, kind in kinds]
        terms = ["pairs"] * bool(self.pair_of) + terms
        return (
            "Conditions were compared on each sample's sums per region, after median-ratio normalisation, and on the "
            "log odds of each region's share, by a moderated t-test as in limma (Smyth 2004, Stat Appl Genet Mol Biol "
            f"3, 3){', allowing for ' + ', '.join(terms) if terms else ''}, with Benjamini-Hochberg adjustment."
        )


def region_sums(pooled: AnnData) -> AnnData:
    """A row for each sample's part of each region. Boundary spots are left out, since they mix two regions."""
    obs, cells = _parts(pooled, pooled.obs.get("boundary", False))
    sums = group_sums(modelled_values(pooled), cells, len(obs))
    return AnnData(sums.astype(np.float64), obs=obs.set_axis(obs.index.astype(str)), var=pooled.var.copy())


def composition(pooled: AnnData) -> pd.DataFrame:
    """`sample, region, spots, share`: how much of each sample each joint region takes."""
    table = _parts(pooled, False)[0]
    return table.assign(share=table["spots"] / table.groupby("sample")["spots"].transform("sum"))


def compare_conditions(
    pooled: AnnData,
    condition_of: Mapping[str, str],
    pair_of: Mapping[str, str] | None = None,
    covariates: Covariates | None = None,
) -> pd.DataFrame:
    """Within each joint region, compare every condition with each one that `condition_of` names before it.

    A sample takes part where it has 10 spots. With two replicates on each side, `test` is "moderated t" or "paired
    moderated t". With fewer it is "descriptive", and where a covariate follows the condition, "confounded"; these have
    no p-value. Adjustment covers all regions of a comparison.

    Parameters
    ----------
    pair_of
        The individual that each sample came from. Its samples of one condition are summed, as one replicate.
    covariates
        For each name, such as "age", every sample's value. A table that is indexed by sample will do.
    """
    cohort, sums, tables = _Cohort(condition_of, pair_of, covariates), region_sums(pooled), []
    for region in sums.obs["region"].unique():
        usable = ((sums.obs["region"] == region) & (sums.obs["spots"] >= MIN_SPOTS)).to_numpy()
        for names, rows, design in cohort.comparisons(sums.obs["sample"].astype(str), usable):
            tables.append(compare_sums(sums.X[rows], design, sums.var_names).assign(region=region, **names))
    record(pooled, "conditions", {"methods": cohort.described() if tables else ""})
    return _adjusted(tables, ["region", "feature", *COMPARISON, "log2_fold_change", *_TEST])


def compare_composition(
    pooled: AnnData,
    condition_of: Mapping[str, str],
    pair_of: Mapping[str, str] | None = None,
    covariates: Covariates | None = None,
) -> pd.DataFrame:
    """As `compare_conditions`, for each region's share of a sample. If one share rises, others truly fall."""
    regions, table = region_codes(pooled)[1], composition(pooled)
    samples, spots = (
        table["sample"].drop_duplicates().astype(str),
        table["spots"].to_numpy(float).reshape(-1, len(regions)),
    )
    comparisons = _Cohort(condition_of, pair_of, covariates).comparisons(samples, spots.any(axis=1))
    tables = [
        compare_shares(spots[rows], design).assign(region=regions, **names) for names, rows, design in comparisons
    ]
    return _adjusted(tables, ["region", *COMPARISON, "share", "reference_share", "log2_odds_ratio", *_TEST])


def enrich_changes(pooled: AnnData, changes: pd.DataFrame, gene_sets: Iterable[str | PathLike[str]]) -> pd.DataFrame:
    """As `enrich`, for the genes that go up and that go down in each region, in a table from `compare_conditions`."""
    libraries, tables = enrichment.read_libraries(gene_sets), []
    changes = changes.join(pooled.var.filter(["gene_id", "symbol"]), on="feature")
    for (region, *names), own in changes.groupby(["region", *COMPARISON], sort=False):
        if libraries and (changed := own["p_adjusted"] < SIGNIFICANT).any():
            genes = own.assign(region=np.where(own["log2_fold_change"] > 0, "up", "down"), marker=changed)
            terms = enrichment.enrich_in(genes, enrichment.matched(libraries, genes))
            terms = terms.rename(columns={"region": "direction"})
            tables += [terms.assign(region=region, **dict(zip(COMPARISON, names, strict=True)))] * bool(len(terms))
    stacked = pd.concat(tables or [pd.DataFrame()], ignore_index=True)
    return stacked.reindex(columns=["region", *COMPARISON, "direction", *enrichment.COLUMNS[1:]])


def _parts(pooled: AnnData, left_out: pd.Series | bool) -> tuple[pd.DataFrame, Array]:
    """A row per sample and region, and each spot's row."""
    (codes, regions), (samples, names) = region_codes(pooled), pd.factorize(pooled.obs["sample"])
    cells = np.where(left_out | (codes < 0), -1, samples * len(regions) + codes)
    parts = pd.MultiIndex.from_product([list(names), regions], names=["sample", "region"]).to_frame(index=False)
    return parts.assign(spots=np.bincount(cells[cells >= 0], minlength=len(parts))), cells


def _adjusted(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    result = pd.concat([table for table in tables if len(table)] or [pd.DataFrame()], ignore_index=True)
    result = result.reindex(columns=columns)
    tested = result.dropna(subset="p_value").groupby(COMPARISON)["p_value"]
    return result.assign(p_adjusted=tested.transform(benjamini_hochberg))
