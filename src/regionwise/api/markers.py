"""Marker features, and the gene sets that they are enriched in."""

import logging
from collections.abc import Iterable
from os import PathLike

import pandas as pd
from anndata import AnnData

from regionwise.annotate import enrichment
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import RegionKeys
from regionwise.core.metadata import record, recorded
from regionwise.io.gmt import read_libraries
from regionwise.stored.marker_tests import MarkerTest
from regionwise.stored.regions import Regions
from regionwise.stored.sample import is_background, modality_of

logger = logging.getLogger(__name__)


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

    Isolated spots, and those with a missing value, are left out. Unassigned spots count only as the rest.

    Parameters
    ----------
    adata
        A preprocessed sample.
    groupby
        Any column of `obs`. For regions that `detect_regions` found, p-values allow for their having been found.
    reference
        The group that each other one is compared with. By default, each is compared with all the rest.
    test
        "auto" tests counts by their sums, given each spot's depth. It tests intensities by their ranks, and
        discounts fold changes that come from scaling the spectra. "rank_sum" is the papers' plain test on ranks.
    min_fold_change, max_p_adjusted
        What makes a marker.
    correct_ties
        Without it, the test on ranks is scipy's `ranksums`, which the MIST paper used.

    Returns
    -------
    A row per group and feature, the best markers first; no rows with fewer than two groups. The columns are `region,
    feature, log2_fold_change, p_value, p_adjusted, marker, z_score, mean, other_mean`, any `gene_id` and `symbol`,
    and the share of the spots that have the feature, `share_inside` and `share_outside`.

    Writes
    ------
    `uns["regionwise"]["markers"]`: the test that was used.

    Examples
    --------
    >>> markers = rw.find_markers(adata).query("marker")
    >>> against_one = rw.find_markers(adata, reference="1")
    """
    regions = Regions.of(adata, groupby)
    tested, top = MarkerTest(adata, regions, test, min_fold_change, max_p_adjusted, correct_ties), regions.levels[0]
    if reference is None:
        tables = [tested.table(top, regions.names, regions.rest)]
    elif (reference := str(reference)) in regions.names + regions.rest:
        tables = [tested.table(top, [name], [reference]) for name in regions.names if name != reference]
    else:
        groups = examples(regions.names, 8)
        raise InputError(f"the reference {reference!r} is not among the groups of {groupby!r} ({groups})")
    table, is_plain = tested.stacked(tables), test == "rank_sum"
    parameters = {
        "test": test if is_plain else modality_of(adata).marker_test,
        "is_plain": is_plain,
        "corrected": not is_plain and top.relabelled is not None,
        "min_fold_change": min_fold_change,
        "max_p_adjusted": max_p_adjusted,
        "has_background": is_background(adata).any(),
        "tests": len(table),
    }
    record(adata, markers=parameters)
    return table


def find_subregion_markers(
    adata: AnnData,
    groupby: str = "region",
    *,
    test: str = "auto",
    min_fold_change: float = 1.5,
    max_p_adjusted: float = 0.01,
    correct_ties: bool = True,
) -> pd.DataFrame:
    """Test each subregion, at every level of the tree, against its siblings.

    Parameters
    ----------
    adata
        A sample with regions.
    groupby
        The column of `obs` that `detect_regions` wrote.
    test, min_fold_change, max_p_adjusted, correct_ties
        As for `find_markers`.

    Returns
    -------
    The columns of `find_markers`, with a row for each marker only.

    Examples
    --------
    >>> nested = rw.find_subregion_markers(adata)
    """
    regions = Regions.of(adata, groupby)
    if not regions.keys and recorded(adata, RegionKeys(groupby).stage):
        logger.warning("Spots have changed their region in %r since it was found, so it has no subregions.", groupby)
    tested = MarkerTest(adata, regions, test, min_fold_change, max_p_adjusted, correct_ties, only_markers=True)
    return tested.stacked([tested.table(level, names, []) for level, names in regions.splits()])


def enrich(markers: pd.DataFrame, gene_sets: Iterable[str | PathLike[str]], *, synonyms: bool = True) -> pd.DataFrame:
    """Test each region's markers in gene sets by the hypergeometric test, with the tested genes as background.

    Parameters
    ----------
    markers
        The whole table of `find_markers`.
    gene_sets
        GMT files. A set may name a gene by its symbol in any letter case, or by its Ensembl id.
    synonyms
        Whether it may also use a former symbol or an alias.

    Returns
    -------
    `region, library, term, odds_ratio, p_adjusted, genes, p_value, overlap, set_size`, for each term that holds a
    marker, the most significant first.

    Examples
    --------
    >>> terms = rw.enrich(rw.find_markers(adata), ["programmes.gmt"])
    """
    return enrichment.enrich_in(markers, enrichment.matched(read_libraries(gene_sets), markers, synonyms=synonyms))
