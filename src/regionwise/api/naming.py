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
from regionwise.api import stored_tree
from regionwise.api.ions import group_isotopes
from regionwise.api.markers import find_markers, find_subregion_markers, lowered_features
from regionwise.api.state import apart, codes_of, depth_of, is_background, is_counts, raw_values, record, region_codes
from regionwise.api.technical import technical_causes
from regionwise.arrays import Array, columns_of
from regionwise.genes import Genes, symbols_for
from regionwise.home import CELL_TYPES, ROOT
from regionwise.io.cell_types import read_cell_types
from regionwise.names import NO_MARKERS, UNASSIGNED, UNNAMED, region_order

_LEAST_FOLD, _LEAST_Z = 2.0, 3.3
_LEVEL = 0.005  # for all the regions together, and again for all the subregions
_METHODS = (
    "A region was named for a cell type if that type's genes were over-represented among those raised twofold against "
    "the rest of the section (hypergeometric test, Bonferroni adjustment), and otherwise for its markers. The lists "
    "were {own}those of Pegasus (Li et al. 2020, Nat Methods 17, 793) and the HuBMAP ASCT+B tables (Börner et al. "
    "2021, Nat Cell Biol 23, 1117), with model-labelled additions."
)


def name_regions(
    adata: AnnData,
    cell_types: Iterable[str | PathLike[str]] = (),
    *,
    markers: pd.DataFrame | None = None,
    isotopes: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Name each region and subregion for the cell types that it is rich in, or else for its markers.

    Returns `region, parent, spots, name, evidence, cell_type, technical`. `technical` is what a region follows if that
    is the depth, mitochondrial or ribosomal RNA, the fields of view or the order of acquisition. Your own regions keep
    their names, unless those are like ours, such as "2" or "1ba".

    Parameters
    ----------
    cell_types
        Your own lists, which go before the built-in ones: GMT files, or tables of `name` and `genes`.
    markers, isotopes
        If you have them already: the tables of `find_markers` and `find_subregion_markers`, stacked, and that
        of `group_isotopes`.

    Writes
    ------
    `uns["regionwise"]["names"]`: the species that was recognised.
    """
    if markers is None:
        markers = pd.concat([find_markers(adata), *filter(len, [find_subregion_markers(adata)])])
    nodes, markers = stored_tree.nodes(adata)[["region", "parent", "spots"]], markers[markers["marker"].astype(bool)]
    if is_counts(adata):
        types = _cell_types(adata, nodes, list(map(Path, cell_types)))
    else:
        isotopes = group_isotopes(adata) if isotopes is None else isotopes
        types, markers = {}, markers[~markers["feature"].isin(isotopes.loc[isotopes["isotope"] > 0, "feature"])]
    symbols = pd.Series(symbols_for(adata.var_names), adata.var_names)
    leading = markers["feature"].map(symbols).groupby(markers["region"].to_numpy()).agg(list).to_dict()
    prefix = "" if is_counts(adata) else "m/z "
    table = nodes.merge(suggest_names(list(nodes["region"]), leading, types, pd.Index(symbols), prefix))
    if len(region_codes(adata)[1]) == 1 and not (adata.obs["region"] == UNASSIGNED).any():
        table.loc[table["parent"] == "", ["name", "evidence"]] = UNNAMED, "Not tested, since there is no other region."
    _name_by_lowered(adata, table, symbols, prefix)
    table["technical"] = table["region"].map(technical_causes(adata)).fillna("")
    _mark_technical(table)
    if is_background(adata).any():
        _mark_background(adata, table)
    if not stored_tree.is_current(adata):
        table["name"] = table["name"].where(table["region"].str.fullmatch(r"\d+[a-z]{0,3}"), table["region"])
    return table.assign(name=told_apart(table["name"], table["region"]))


def _cell_types(adata: AnnData, nodes: pd.DataFrame, own: list[Path]) -> dict[str, list[Match]]:
    measured, files = Genes(adata.var), [group for group in (own, [ROOT / CELL_TYPES]) if group]
    lists = [CellTypes(pd.concat(map(read_cell_types, group), ignore_index=True), measured) for group in files]
    usable = sum(len(types.names) for types in lists)
    methods = _METHODS.format(own=f"{', '.join(path.name for path in own)}, and then " if own else "")
    record(adata, "names", {"species": measured.species, "usable_types": usable, "methods": methods if usable else ""})
    is_top = (nodes["parent"] == "").set_axis(nodes["region"])
    depth, xy, matched = depth_of(adata), apart(adata), []
    for region, spots, ranked in _raised(adata, depth) if usable else ():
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


def _raised(adata: AnnData, depth: Array) -> Iterator[tuple[str, Array, Array]]:
    """Each node, its spots, and the genes that it raises against the rest of the section, the best first."""
    seen = {UNASSIGNED}
    known = {*stored_tree.nodes(adata)["region"], UNASSIGNED}
    for level in stored_tree.levels(adata):
        names = region_order(known.intersection(map(str, level.unique())))
        if len(names) > 1:
            compared = counts.compare(raw_values(adata), codes := codes_of(level, names), len(names), depth)
            is_raised = (compared.fold_change > _LEAST_FOLD) & (compared.z > _LEAST_Z)
            for row, name in enumerate(names):
                if name not in seen:
                    genes = np.flatnonzero(is_raised[row])
                    order = np.argsort(-compared.separation[row, genes], kind="stable")
                    yield name, np.flatnonzero(codes == row), genes[order]
        seen.update(names)


def _name_by_lowered(adata: AnnData, table: pd.DataFrame, symbols: pd.Series, prefix: str) -> None:
    """A region with nothing raised may still lack what its siblings have."""
    if unnamed := list(table.loc[table["name"] == NO_MARKERS, "region"]):
        for region, features in lowered_features(adata, unnamed).items():
            own = list(symbols[features[:5]])
            said = f"Low {prefix}{', '.join(own[:2])}", f"Nothing is raised. Lowered are {prefix}{', '.join(own)}."
            table.loc[table["region"] == region, ["name", "evidence"]] = said


def _mark_technical(table: pd.DataFrame) -> None:
    for row, cause in table["technical"][table["technical"] != ""].items():
        table.loc[row, "name"] = f"Probably technical ({cause}): {table.at[row, 'name']}"
        table.loc[row, "evidence"] = f"It follows the {cause}, so it may not be a tissue. {table.at[row, 'evidence']}"


def _mark_background(adata: AnnData, table: pd.DataFrame) -> None:
    codes, names = region_codes(adata)
    bare = adata.obs["background"].astype(float).groupby(codes).mean().drop(-1, errors="ignore")
    for code, share in bare[bare > 0.5].items():
        row = table["region"] == names[code]
        table.loc[row, "name"] = "Likely background"
        table.loc[row, "evidence"] += (
            f" {share:.0%} of its pixels are like the rim's, and lack most of the tissue's ions."
        )
