"""The tree of regions inside an AnnData, laid out so that it survives subsetting of spots and features.

`obsm["region_levels"]` has each spot's node at every level (`found_0`, ...), and its node as each half of the
features gives it (`even_0`, `odd_0`, ...); `varm["region_levels"]` has each feature's half.
A spot whose node has no parts keeps it on the levels below.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.api.state import codes_of, region_codes
from regionwise.arrays import Array
from regionwise.names import ISOLATED, region_order
from regionwise.regions.split import Split

KEY = "region_levels"
_KINDS = ("found", "even", "odd")
EVIDENCE = ["pattern_z", "held_out_p", "held_out_features", "agreement"]


def store(adata: AnnData, splits: Sequence[Split], halves: Array) -> pd.DataFrame:
    """Set `obs["region"]` and `obs["subregion"]` too. Returns the table of nodes."""
    names = region_order([ISOLATED, *(name for split in splits for name in split.names)])
    levels, level_of = [np.zeros((len(_KINDS), adata.n_obs), np.int32)], {"": -1}
    rows = []
    for split in sorted(splits, key=lambda split: len(split.parent.lstrip("0123456789")) + bool(split.parent)):
        level = level_of[split.parent] + 1
        level_of |= dict.fromkeys(split.names, level)
        if level == len(levels):
            levels.append(levels[-1].copy())
        codes = np.array([names.index(name) for name in (*split.names, ISOLATED)])
        levels[level][:, split.spots] = codes[np.vstack([split.labels, split.relabelled])]
        for label, name in enumerate(split.names):
            own = split.labels == label
            agreement = np.nan if split.agreement is None else split.agreement[own].mean()
            rows.append((name, split.parent, own.sum(), split.pattern_z, split.p_value, split.differing, agreement))
    columns = {
        f"{kind}_{level}": pd.Categorical.from_codes(codes, names).remove_unused_categories()
        for level, kinds in enumerate(levels)
        for kind, codes in zip(_KINDS, kinds, strict=True)
    }
    adata.obsm[KEY], adata.varm[KEY] = pd.DataFrame(columns, adata.obs_names), halves[:, None]
    adata.obs["region"], adata.obs["subregion"] = columns["found_0"], columns[f"found_{len(levels) - 1}"]
    nodes = pd.DataFrame(rows, columns=["region", "parent", "spots", *EVIDENCE])
    return nodes.sort_values("region", key=lambda column: column.map(names.index), ignore_index=True)


def discard(adata: AnnData) -> None:
    for side in (adata.obsm, adata.varm):
        side.pop(KEY, None)
    adata.obsm.pop("region_alternatives", None)


def halves(adata: AnnData) -> Array:
    return adata.varm[KEY][:, 0]


def twins_for(adata: AnnData, column: str) -> pd.DataFrame | None:
    """The other two versions of a column of `obs`, if it still holds what was found."""
    for level in reversed(range(_depth(adata))):
        if _same(adata.obs[column], adata.obsm[KEY][f"found_{level}"]):
            return adata.obsm[KEY][[f"even_{level}", f"odd_{level}"]]
    return None


def splits(adata: AnnData) -> Iterator[tuple[pd.Series, list[str], pd.DataFrame]]:
    """For each region that has parts: every spot's node on their level, their names, and the twins."""
    for level in range(1, _depth(adata) if is_current(adata) else 0):
        nodes = adata.obsm[KEY][[f"found_{level - 1}", f"found_{level}"]].drop_duplicates().astype(str).to_numpy()
        for parent in region_order(nodes[nodes[:, 0] != nodes[:, 1], 0]):
            twins = adata.obsm[KEY][[f"even_{level}", f"odd_{level}"]]
            yield adata.obsm[KEY][f"found_{level}"], region_order(nodes[nodes[:, 0] == parent, 1]), twins


def levels(adata: AnnData) -> list[pd.Series]:
    """Each spot's node, from the regions down to the subregions."""
    return [adata.obsm[KEY][f"found_{i}"] for i in range(_depth(adata))] if is_current(adata) else [adata.obs["region"]]


def nodes(adata: AnnData) -> pd.DataFrame:
    """`region, parent, spots` and the evidence. Regions that were not found here have neither parts nor evidence."""
    if is_current(adata):
        return adata.uns["regionwise"]["regions"]["tree"].astype({"region": str, "parent": str})
    codes, names = region_codes(adata)
    flat = pd.DataFrame({"region": names, "parent": "", "spots": np.bincount(codes[codes >= 0], minlength=len(names))})
    return flat.reindex(columns=[*flat, *EVIDENCE])


def is_current(adata: AnnData) -> bool:
    return _depth(adata) > 0 and "region" in adata.obs and _same(adata.obs["region"], adata.obsm[KEY]["found_0"])


def _depth(adata: AnnData) -> int:
    return adata.obsm[KEY].shape[1] // len(_KINDS) if KEY in adata.obsm and KEY in adata.varm else 0


def _same(first: pd.Series, second: pd.Series) -> bool:
    found = pd.Categorical(second)
    return bool((codes_of(first, list(found.categories)) == found.codes).all())
