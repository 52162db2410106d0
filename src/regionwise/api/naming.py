"""Names for the regions and subregions of an AnnData."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.annotate.cell_types import CellTypes, Match, is_widespread
from regionwise.annotate.markers import counts
from regionwise.annotate.naming import suggest_names, told_apart
from regionwise.api.ions import group_isotopes
from regionwise.api.markers import find_markers, find_subregion_markers
from regionwise.core.arrays import Array, columns_of
from regionwise.core.home import CELL_TYPES, ROOT
from regionwise.core.metadata import record
from regionwise.core.names import NO_MARKERS, UNASSIGNED, UNNAMED
from regionwise.genes import Genes, symbols_for
from regionwise.io.cell_types import read_cell_types
from regionwise.modalities import COUNTS
from regionwise.stored.marker_tests import MarkerTest
from regionwise.stored.regions import Regions, codes_of
from regionwise.stored.sample import apart, depth_of, is_background, modality_of, raw_values
from regionwise.stored.technical import technical_causes

_LEAST_FOLD, _LEAST_Z = 2.0, 3.3
_LEVEL = 0.005  # for all the regions together, and again for all the subregions


def name_regions(
    adata: AnnData,
    cell_types: Iterable[str | PathLike[str]] = (),
    *,
    groupby: str = "region",
    markers: pd.DataFrame | None = None,
    isotopes: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Name each region and subregion for the cell types that it is rich in, or else for its markers.

    A name that you gave is kept, unless it is only a number like ours, such as "2" or "1ba".

    Parameters
    ----------
    adata
        A sample with regions.
    cell_types
        Your own lists, which go before the built-in ones: GMT files, or tables of `name` and `genes`.
    groupby
        The column of `obs` with the regions.
    markers, isotopes
        If you have them already: the tables of `find_markers` and `find_subregion_markers`, stacked, and that
        of `group_isotopes`.

    Returns
    -------
    `region, parent, spots, name, evidence, cell_type, technical`. `technical` is what a region follows if that is the
    depth, mitochondrial or ribosomal RNA, the fields of view or the order of acquisition.

    Writes
    ------
    `uns["regionwise"]["names"]`: the species that was recognised.

    Examples
    --------
    >>> names = rw.name_regions(adata).set_index("region")["name"]
    """
    regions, modality = Regions.of(adata, groupby), modality_of(adata)
    if markers is None:
        markers = pd.concat([find_markers(adata, groupby), *filter(len, [find_subregion_markers(adata, groupby)])])
    nodes, markers = regions.tree[["region", "parent", "spots"]], markers[markers["marker"].astype(bool)]
    if modality is COUNTS:
        types = _cell_types(adata, regions, list(map(Path, cell_types)))
    else:
        isotopes = group_isotopes(adata) if isotopes is None else isotopes
        types, markers = {}, markers[~markers["feature"].isin(isotopes.loc[isotopes["isotope"] > 0, "feature"])]
    symbols = pd.Series(symbols_for(adata.var_names), adata.var_names)
    leading = markers["feature"].map(symbols).groupby(markers["region"].to_numpy()).agg(list).to_dict()
    parents = dict(zip(nodes["region"], nodes["parent"], strict=True))
    table = nodes.merge(suggest_names(parents, leading, types, pd.Index(symbols), modality.prefix))
    if len(regions.names + regions.rest) == 1:
        table.loc[table["parent"] == "", ["name", "evidence"]] = UNNAMED, "Not tested, since there is no other region."
    _name_by_lowered(MarkerTest(adata, regions), table, symbols, modality.prefix)
    causes = technical_causes(adata, regions)
    table["technical"] = [causes.get(region, "") for region in table["region"]]
    _mark_technical(table)
    _mark_background(is_background(adata), regions, table)
    is_number = table["region"].str.fullmatch(r"\d+[a-z]{0,3}")
    names = table["name"].where(is_number | (regions.origin == "found"), table["region"])
    depths = table["parent"].map(lambda parent: bool(parent) + bool(parents.get(parent)))
    return table.assign(name=told_apart(names, regions.tree["id"], depths).where(is_number, table["region"]))


def _cell_types(adata: AnnData, regions: Regions, own: list[Path]) -> dict[str, list[Match]]:
    measured, files, nodes = Genes(adata.var), [group for group in (own, [ROOT / CELL_TYPES]) if group], regions.tree
    lists = [CellTypes(pd.concat(map(read_cell_types, group), ignore_index=True), measured) for group in files]
    usable = sum(len(types.names) for types in lists)
    record(adata, names={"species": measured.species, "usable_types": usable, "lists": [path.name for path in own]})
    is_top = (nodes["parent"] == "").set_axis(nodes["region"])
    depth, xy, matched = depth_of(adata), apart(adata), []
    for region, spots, ranked in _raised(adata, regions, depth) if usable else ():
        peers = int((is_top == is_top[region]).sum())
        matches = next(filter(None, (types.matches(ranked, peers, _LEVEL / len(lists)) for types in lists)), [])
        matched += [(region, spots, match) for match in matches]
    genes = np.unique([gene for *_, match in matched for gene in match.genes]).astype(int)
    values, found = sparse.csc_matrix(columns_of(raw_values(adata), genes)), defaultdict(list)
    for region, spots, match in matched:
        molecules = np.asarray(values[:, np.searchsorted(genes, match.genes)].sum(axis=1)).ravel()
        if is_widespread(molecules[spots], depth[spots], xy[spots]):
            found[region].append(match)
    return found


def _raised(adata: AnnData, regions: Regions, depth: Array) -> Iterator[tuple[str, Array, Array]]:
    """Each node, its spots, and the genes that it raises against the rest of the section, the best first."""
    seen = {UNASSIGNED}
    for level in regions.levels:
        names = regions.present(level) + regions.rest
        if len(names) > 1:
            compared = counts.compare(raw_values(adata), codes := codes_of(level.labels, names), len(names), depth)
            is_raised = (compared.fold_change > _LEAST_FOLD) & (compared.z > _LEAST_Z)
            for row, name in enumerate(names):
                if name not in seen:
                    genes = np.flatnonzero(is_raised[row])
                    order = np.argsort(-compared.separation[row, genes], kind="stable")
                    yield name, np.flatnonzero(codes == row), genes[order]
        seen.update(names)


def _name_by_lowered(tested: MarkerTest, table: pd.DataFrame, symbols: pd.Series, prefix: str) -> None:
    """A region with nothing raised may still lack what its siblings have."""
    if unnamed := list(table.loc[table["name"] == NO_MARKERS, "region"]):
        for region, features in tested.lowered(unnamed).items():
            own = list(symbols[features[:5]])
            said = f"Low {prefix}{', '.join(own[:2])}", f"Nothing is raised. Lowered are {prefix}{', '.join(own)}."
            table.loc[table["region"] == region, ["name", "evidence"]] = said


def _mark_technical(table: pd.DataFrame) -> None:
    for row, cause in table["technical"][table["technical"] != ""].items():
        table.loc[row, "name"] = f"Probably technical ({cause}): {table.at[row, 'name']}"
        table.loc[row, "evidence"] = f"It follows the {cause}, so it may not be a tissue. {table.at[row, 'evidence']}"


def _mark_background(flagged: Array, regions: Regions, table: pd.DataFrame) -> None:
    bare = pd.Series(flagged).groupby(regions.codes).mean().drop(-1, errors="ignore")
    for code, share in bare[bare > 0.5].items():
        row = table["region"] == regions.names[code]
        table.loc[row, "name"] = "Likely background"
        table.loc[row, "evidence"] += (
            f" {share:.0%} of its pixels are like the rim's, and lack most of the tissue's ions."
        )
