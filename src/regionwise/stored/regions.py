"""A set of regions in an AnnData.

Each region has an id that never changes. `obsm["<key>_levels"]` has each location's id at every level of the tree
(`found_0`, ...), and its id as each half of the features gives it (`even_0`, `odd_0`, ...). A location whose region has
no parts keeps its id on the levels below. `varm["<key>_levels"]` has each feature's half, and the stage's record has
each id's parent. The column of `obs` holds only the names that are shown, so a user may change those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key, RegionKeys
from regionwise.core.metadata import metadata, record, recorded
from regionwise.core.names import ISOLATED, NO_REGION, UNASSIGNED, region_order, set_aside
from regionwise.regions.base import no_search
from regionwise.regions.split import Split

EVIDENCE = ["pattern_z", "held_out_p", "held_out_features", "agreement"]
_KINDS = ("found", "even", "odd")


@dataclass(frozen=True)
class Level:
    labels: pd.Series  # each location's name
    relabelled: pd.DataFrame | None = None  # its name as each half of the features gives it


@dataclass(frozen=True)
class Regions:
    tree: pd.DataFrame  # `id, region, parent, spots` and the evidence; each region comes after its parent
    levels: list[Level]
    origin: str = "given"
    keys: RegionKeys | None = None  # None for labels that no stage stored
    halves: Array | None = None

    @classmethod
    def of(cls, adata: AnnData, column: str = Key.region) -> "Regions":
        """A column that groups the locations as a stored set does is that set, whatever it calls the regions."""
        if column not in adata.obs:
            is_default = column == Key.region
            advice = "call regionwise.detect_regions first" if is_default else f"they have {examples(adata.obs, 8)}"
            raise InputError(f"the data have no column {column!r}; {advice}")
        labels, sets = adata.obs[column], _stored_sets(adata)
        for keys in [own for own in sets if column in own.columns] or sets:
            ids = adata.obsm[keys.levels].filter(like="found_")
            for depth, (_, level) in enumerate(ids.items()):
                if names := _names_by_id(level, labels):
                    return _as_named(adata, keys, names, range(depth, depth + 1 if depth else ids.shape[1]))
        return cls(_flat_tree(labels), [Level(labels)])

    @property
    def labels(self) -> pd.Series:
        return self.levels[0].labels

    @property
    def top(self) -> pd.DataFrame:
        return self.tree[self.tree["parent"] == ""]

    @cached_property
    def names(self) -> list[str]:
        """Of the top level, without those that stand for no region."""
        return list(self.top["region"])

    @cached_property
    def codes(self) -> Array:
        """Each location's place in `names`, or -1."""
        return codes_of(self.labels, self.names)

    @cached_property
    def rest(self) -> list[str]:
        """The name of the locations that count only as the rest, if there are any."""
        return [UNASSIGNED] * bool((codes_of(self.labels, [UNASSIGNED]) == 0).any())

    def parts_of(self, parent: str) -> list[str]:
        return list(self.tree.loc[self.tree["parent"] == parent, "region"])

    def present(self, level: Level) -> list[str]:
        return list(self.tree.loc[self.tree["region"].isin(map(str, level.labels.unique())), "region"])

    def splits(self) -> Iterator[tuple[Level, list[str]]]:
        """For each region that has parts, their level and their names."""
        for above, level in zip(self.levels, self.levels[1:], strict=False):
            for parts in filter(None, map(self.parts_of, self.present(above))):
                yield level, parts

    def is_boundary(self, adata: AnnData) -> Array:
        flags = adata.obs.get(self.keys.boundary, False) if self.keys else False
        return np.broadcast_to(np.asarray(flags, bool), adata.n_obs)


def codes_of(labels: pd.Series | pd.Categorical, names: list[str]) -> Array:
    """Each label's place among the names, or -1."""
    known = pd.Categorical(labels)
    return np.append(pd.Index(names).get_indexer(known.categories.astype(str)), -1)[known.codes]


def store_tree(
    adata: AnnData, keys: RegionKeys, splits: Sequence[Split], halves: Array, rest: str = ISOLATED, **parameters: Any
) -> None:
    """Each split comes after that which made its parent. Locations with the label -1 are called `rest`."""
    ids = region_order([rest, *(name for split in splits for name in split.names)])
    levels, level_of, rows = [np.zeros((len(_KINDS), adata.n_obs), np.int32)], {"": -1}, []
    for split in splits:
        level = level_of[split.parent] + 1
        level_of |= dict.fromkeys(split.names, level)
        if level == len(levels):
            levels.append(levels[-1].copy())
        codes = np.array([ids.index(name) for name in (*split.names, rest)])
        levels[level][:, split.spots] = codes[np.vstack([split.labels, split.relabelled])]
        for label, name in enumerate(split.names):
            own = split.labels == label
            agreement = np.nan if split.agreement is None else split.agreement[own].mean()
            rows.append((name, split.parent, own.sum(), split.pattern_z, split.p_value, split.differing, agreement))
    columns = {
        f"{kind}_{level}": pd.Categorical.from_codes(codes, ids).remove_unused_categories()
        for level, kinds in enumerate(levels)
        for kind, codes in zip(_KINDS, kinds, strict=True)
    }
    tree = pd.DataFrame(rows, columns=["region", "parent", "spots", *EVIDENCE])
    tree = tree.sort_values("region", key=lambda column: column.map(ids.index), ignore_index=True)
    _store(adata, keys, columns, parameters | {"tree": tree})
    adata.varm[keys.levels] = halves[:, None]


def store_given(adata: AnnData, keys: RegionKeys, names: pd.Series, **parameters: Any) -> None:
    """Each region's first name is its id."""
    labels = pd.Categorical(names, categories=region_order(names.unique()))
    tree, search = _flat_tree(labels).drop(columns="id"), no_search()
    _store(adata, keys, {"found_0": labels}, parameters | {"origin": "given", "tree": tree, "search": search})


def rename(adata: AnnData, keys: RegionKeys, names: dict[str, str]) -> None:
    """Give regions of the top level other names, also among the subregions and the examples."""
    adata.obs[keys.key] = adata.obs[keys.key].cat.rename_categories(names)
    adata.obs[keys.subregion] = Regions.of(adata, keys.key).levels[-1].labels
    if keys.examples in adata.obsm:
        adata.obsm[keys.examples] = adata.obsm[keys.examples].astype(object).replace(names).astype("category")


def _store(adata: AnnData, keys: RegionKeys, columns: dict[str, pd.Categorical], parameters: dict[str, Any]) -> None:
    is_ours = bool(recorded(adata, keys.stage))
    adata.obs = adata.obs.drop(columns=keys.columns, errors="ignore") if is_ours else set_aside(adata.obs, keys.columns)
    for stale in (keys.alternatives, keys.examples):
        adata.obsm.pop(stale, None)
    adata.varm.pop(keys.levels, None)
    adata.obsm[keys.levels] = pd.DataFrame(columns, adata.obs_names)
    found = [labels for name, labels in columns.items() if name.startswith("found_")]
    adata.obs[keys.key], adata.obs[keys.subregion] = found[0].copy(), found[-1].copy()
    record(adata, **{keys.stage: parameters | {"key": keys.key}})


def _stored_sets(adata: AnnData) -> list[RegionKeys]:
    stages = [stage for stage in metadata(adata).values() if isinstance(stage, dict) and "origin" in stage]
    return [keys for stage in stages if (keys := RegionKeys(stage["key"])).levels in adata.obsm]


def _names_by_id(ids: pd.Series, labels: pd.Series) -> dict[str, str]:
    """Empty unless the two group the locations in the same way, and leave the same ones in no region."""
    known, shown = pd.Categorical(ids), pd.Categorical(labels)
    partner = np.full(len(known.categories), -1)
    partner[known.codes] = shown.codes
    if (shown.codes < 0).any() or (partner[known.codes] != shown.codes).any():
        return {}
    names = {own: str(shown.categories[code]) for own, code in zip(known.categories, partner, strict=True) if code >= 0}
    is_kept = all(own == name or not {own, name}.intersection(NO_REGION) for own, name in names.items())
    return names if is_kept and len(set(names.values())) == len(names) else {}


def _as_named(adata: AnnData, keys: RegionKeys, names: dict[str, str], depths: range) -> Regions:
    """The tree from the first of these levels down. `names` are that level's."""
    ids, stage = adata.obsm[keys.levels], recorded(adata, keys.stage)
    tree = stage["tree"].astype({"region": str, "parent": str}).rename(columns={"region": "id"})
    tree["parent"] = tree["parent"].mask(tree["id"].isin(names), "")
    leaves = _names_by_id(ids[f"found_{depths[-1]}"], adata.obs[keys.subregion]) if keys.subregion in adata.obs else {}
    for own in (own for own in tree["id"] if own not in names):
        name = leaves.get(own, own)
        names[own] = f"{name} ({own})" if name in names.values() else name

    def named(column: pd.Series) -> pd.Series:
        return column.astype("category").cat.rename_categories(lambda own: names.get(own, own))

    levels, sizes = [], dict[str, int]()
    for depth in depths:
        relabelled = ids.filter([f"even_{depth}", f"odd_{depth}"]).apply(named) if keys.levels in adata.varm else None
        levels.append(Level(named(ids[f"found_{depth}"]), relabelled))
        sizes |= ids[f"found_{depth}"].value_counts().to_dict()
    tree.insert(1, "region", tree["id"].map(names))
    tree = tree.assign(parent=tree["parent"].map(names).fillna(""), spots=[sizes.get(own, 0) for own in tree["id"]])
    halves = adata.varm[keys.levels][:, 0] if keys.levels in adata.varm else None
    return Regions(tree[tree["spots"] > 0].reset_index(drop=True), levels, stage["origin"], keys, halves)


def _flat_tree(labels: pd.Series | pd.Categorical) -> pd.DataFrame:
    sizes = pd.Series(labels).value_counts().rename(index=str)
    names = [name for name in region_order(sizes.index[sizes > 0]) if name not in (ISOLATED, UNASSIGNED)]
    tree = pd.DataFrame({"id": names, "region": names, "parent": ""}, dtype=object)
    return tree.assign(spots=sizes[names].to_numpy(), **dict.fromkeys(EVIDENCE, np.nan))
