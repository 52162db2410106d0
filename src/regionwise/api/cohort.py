"""Conditions compared across the samples of a joint run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import stats

from regionwise.annotate import enrichment
from regionwise.cohort.conditions import compare_shares, compare_sums
from regionwise.cohort.design import Design, design_for, typed
from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.metadata import record
from regionwise.io.gmt import read_libraries
from regionwise.stored.pseudobulk import parts, pseudobulk
from regionwise.stored.regions import Regions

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

    def terms(self) -> dict[str, Any]:
        is_text = self.table().dtypes.map(lambda kind: kind.kind == "O")
        return {"paired": bool(self.pair_of), "covariates": list(is_text.index), "as_groups": list(is_text)}


def composition(pooled: AnnData, groupby: str = "region") -> pd.DataFrame:
    """Count how much of each sample each joint region takes.

    Parameters
    ----------
    pooled
        From `detect_joint_regions`.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    `sample, region, spots, share`.

    Examples
    --------
    >>> shares = rw.composition(pooled).pivot(index="sample", columns="region", values="share")
    """
    table = parts(pooled, Regions.of(pooled, groupby))[0]
    return table.assign(share=table["spots"] / table.groupby("sample")["spots"].transform("sum"))


def compare_conditions(
    pooled: AnnData,
    condition_of: Mapping[str, str],
    pair_of: Mapping[str, str] | None = None,
    covariates: Covariates | None = None,
    *,
    groupby: str = "region",
) -> pd.DataFrame:
    """Compare every feature between conditions, within each joint region, with individuals as the replicates.

    A sample takes part where it has 10 spots.

    Parameters
    ----------
    pooled
        From `detect_joint_regions`.
    condition_of
        Each sample's condition. Every condition is compared with each one that comes before it here.
    pair_of
        The individual that each sample came from. Its samples of one condition are summed, as one replicate.
    covariates
        For each name, such as "age", every sample's value. A table that is indexed by sample will do.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    `region, feature, condition, reference, log2_fold_change, p_value, p_adjusted, test, n_condition, n_reference`. With
    two replicates on each side, `test` is "moderated t" or "paired moderated t". With fewer it is "descriptive", and
    where a covariate follows the condition, "confounded"; these have no p-value. Adjustment covers all regions of a
    comparison.

    Writes
    ------
    `uns["regionwise"]["conditions"]`: the terms of the model.

    Examples
    --------
    >>> changes = rw.compare_conditions(pooled, {"a": "control", "b": "control", "c": "treated", "d": "treated"})
    """
    cohort, sums, tables = (
        _Cohort(condition_of, pair_of, covariates),
        pseudobulk(pooled, Regions.of(pooled, groupby)),
        [],
    )
    for region in sums.obs["region"].unique():
        usable = ((sums.obs["region"] == region) & (sums.obs["spots"] >= MIN_SPOTS)).to_numpy()
        for names, rows, design in cohort.comparisons(sums.obs["sample"].astype(str), usable):
            tables.append(compare_sums(sums.X[rows], design, sums.var_names).assign(region=region, **names))
    record(pooled, conditions=cohort.terms() | {"comparisons": len(tables)})
    return _adjusted(tables, ["region", "feature", *COMPARISON, "log2_fold_change", *_TEST])


def compare_composition(
    pooled: AnnData,
    condition_of: Mapping[str, str],
    pair_of: Mapping[str, str] | None = None,
    covariates: Covariates | None = None,
    *,
    groupby: str = "region",
) -> pd.DataFrame:
    """Compare each region's share of a sample between conditions. If one share rises, others truly fall.

    Parameters
    ----------
    pooled, condition_of, pair_of, covariates, groupby
        As for `compare_conditions`.

    Returns
    -------
    `region, condition, reference, share, reference_share, log2_odds_ratio`, and the test's columns as there.

    Examples
    --------
    >>> shifts = rw.compare_composition(pooled, {"a": "control", "b": "control", "c": "treated", "d": "treated"})
    """
    regions, table = Regions.of(pooled, groupby).names, composition(pooled, groupby)
    samples, spots = (
        table["sample"].drop_duplicates().astype(str),
        table["spots"].to_numpy(float).reshape(-1, len(regions)),
    )
    comparisons = _Cohort(condition_of, pair_of, covariates).comparisons(samples, spots.any(axis=1))
    tables = [
        compare_shares(spots[rows], design).assign(region=regions, **names) for names, rows, design in comparisons
    ]
    return _adjusted(tables, ["region", *COMPARISON, "share", "reference_share", "log2_odds_ratio", *_TEST])


def enrich_changes(
    pooled: AnnData, changes: pd.DataFrame, gene_sets: Iterable[str | PathLike[str]], *, synonyms: bool = True
) -> pd.DataFrame:
    """Test gene sets among the genes that go up, and those that go down, in each region.

    Parameters
    ----------
    pooled
        From `detect_joint_regions`.
    changes
        The table of `compare_conditions`.
    gene_sets, synonyms
        As for `enrich`.

    Returns
    -------
    The columns of `enrich`, with `condition`, `reference` and `direction` after `region`.

    Examples
    --------
    >>> changes = rw.compare_conditions(pooled, {"a": "control", "b": "control", "c": "treated", "d": "treated"})
    >>> terms = rw.enrich_changes(pooled, changes, ["programmes.gmt"])
    """
    libraries, tables = read_libraries(gene_sets), []
    changes = changes.join(pooled.var.filter(["gene_id", "symbol"]), on="feature")
    for (region, *names), own in changes.groupby(["region", *COMPARISON], sort=False):
        if libraries and (changed := own["p_adjusted"] < SIGNIFICANT).any():
            genes = own.assign(region=np.where(own["log2_fold_change"] > 0, "up", "down"), marker=changed)
            terms = enrichment.enrich_in(genes, enrichment.matched(libraries, genes, synonyms=synonyms))
            terms = terms.rename(columns={"region": "direction"})
            tables += [terms.assign(region=region, **dict(zip(COMPARISON, names, strict=True)))] * bool(len(terms))
    stacked = pd.concat(tables or [pd.DataFrame()], ignore_index=True)
    return stacked.reindex(columns=["region", *COMPARISON, "direction", *enrichment.COLUMNS[1:]])


def _adjusted(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    result = pd.concat([table for table in tables if len(table)] or [pd.DataFrame()], ignore_index=True)
    result = result.reindex(columns=columns)
    tested = result.dropna(subset="p_value").groupby(COMPARISON)["p_value"]
    return result.assign(p_adjusted=tested.transform(stats.false_discovery_control))
