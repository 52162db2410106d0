"""Regions that the user supplies."""

import re
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core import parallel
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key, RegionKeys
from regionwise.core.metadata import recorded
from regionwise.core.names import FILTERED, ISOLATED, NO_REGION, UNASSIGNED, region_order
from regionwise.io import attach, side_tables
from regionwise.io.geojson import regions_at
from regionwise.regions import domains, strokes
from regionwise.regions.base import no_search
from regionwise.stored.regions import Regions, codes_of, rename, store_given, store_tree
from regionwise.stored.sample import require_preprocessed
from regionwise.stored.tissue import embedded_whole


def assign_regions(adata: AnnData, source: str | PathLike[str], *, key_added: str = "region") -> None:
    """Take a sample's regions from the user. Spots that the source lacks are "unassigned".

    Parameters
    ----------
    adata
        A preprocessed sample.
    source
        A column of `obs`; a table keyed by spot, such as Loupe Browser's; or QuPath's GeoJSON, in which the smaller
        of two overlapping annotations wins. Or, after `detect_regions`, a table of `region` and `name`, such as an
        edited `region_tree.tsv`: each spot takes the name of the finest region that is listed and holds it.
        A file that is evidently of another slide, or in another unit, is refused.
    key_added
        The column of `obs` for the regions. The analyses take it as `groupby`.

    Writes
    ------
    `obs["region"]`, and the same in `obs["subregion"]` and `obsm["region_levels"]`.
    `uns["regionwise"]["regions"]`: where they came from. Another `key_added` names these as in `detect_regions`.

    Examples
    --------
    >>> rw.assign_regions(adata, "label", key_added="pathologist")
    """
    require_preprocessed(adata)
    names, origin = _labels(adata, source, key_added, "region")
    store_given(adata, RegionKeys(key_added), names.fillna(UNASSIGNED), method="own", **origin)


def extend_regions(
    adata: AnnData,
    source: str | PathLike[str],
    *,
    start: str | None = None,
    key_added: str = "region",
    use_rep: str | None = None,
    seed: int = 0,
    threads: int = 1,
    max_subregions: int = 60,
) -> None:
    """Make regions for all of a sample from labels on some of its spots, which keep those labels.

    Parameters
    ----------
    adata
        A preprocessed sample.
    source
        The examples: anything that `assign_regions` takes, such as a few areas drawn in Loupe Browser or QuPath. The
        report's download holds the strokes and the map that they corrected, and gives the map that the page showed.
    start
        A column of `obs` with regions to correct. Spots then change only where they are like an example that differs
        from them. By default the map is made from the examples alone.
    key_added, use_rep, seed, threads
        As for `detect_regions`.
    max_subregions
        Regions are divided until there are this many parts; 0 for none.

    Writes
    ------
    `obs["region"]`, under the examples' names; `obs["subregion"]`; and `obs["confidence"]`, about the chance that a
    label is the one that you would give.
    `obsm["region_examples"]`: each spot's `example`, and the region that it had at the `start`.
    `obsm["region_levels"]`, `varm["region_levels"]` and `uns["regionwise"]["regions"]`, as `detect_regions` does.

    Examples
    --------
    >>> adata.obs["a_few"] = adata.obs["label"][::40]
    >>> rw.extend_regions(adata, "a_few", key_added="taught")
    """
    require_preprocessed(adata)
    painted, origin = _labels(adata, source, key_added, "example")
    columns = side_tables.column_keys(Path(source), "example", "start_region")
    if "example" not in columns:  # outside a file of strokes, a spot that is in no region has only not been labelled
        painted = painted.mask(painted.isin(NO_REGION))
    given = pd.DataFrame({"example": painted})
    if {"example", "start_region"} <= columns:
        given["start"] = _cleaned(attach.read_labels(adata, Path(source), "start_region")[0])
    elif start:
        given["start"] = _cleaned(Regions.of(adata, start).labels.to_numpy(object)).fillna(UNASSIGNED)
    classes = region_order(given.stack().dropna())
    codes = [codes_of(column, classes) for _, column in given.items()]
    with parallel.using(threads):
        embedded = embedded_whole(adata, seed, use_rep)
        labels, confidence = strokes.extend(strokes.space_of(embedded), *codes)
        names = [name for code, name in enumerate(classes) if name not in NO_REGION and (labels == code).any()]
        labels = pd.Index(names).get_indexer(classes)[labels]
        splits = domains.subdivide(embedded, labels, _numbers_for(names), max_subregions)
    keys, halves = RegionKeys(key_added), embedded.feature_places % 2
    used = {"method": "strokes", "origin": "extended", "examples": painted.count(), "has_start": "start" in given}
    store_tree(adata, keys, splits, halves, UNASSIGNED, search=no_search(), seed=seed, **used, **origin)
    rename(adata, keys, dict(zip(splits[0].names, names, strict=True)))
    adata.obs[keys.confidence] = confidence
    adata.obsm[keys.examples] = given.astype("category").set_axis(adata.obs_names)


def _numbers_for(names: list[str]) -> list[str]:
    """Parts are named by these. "3: T cells" keeps its 3, and no region gets the 1 of a class that is called "1a"."""
    leads = [re.split(r"\D", name)[0] for name in names]
    free = (number for number in map(str, count(1)) if number not in leads)
    return [
        lead if lead and name.partition(":")[0] == lead and leads.count(lead) == 1 else next(free)
        for name, lead in zip(names, leads, strict=True)
    ]


def _labels(adata: AnnData, source: str | PathLike[str], key: str, preferred: str) -> tuple[pd.Series, dict[str, Any]]:
    """Each spot's label, missing where the source has none, and where they came from."""
    path, origin = Path(source), dict[str, Any](file=Path(source).name)
    if not path.is_file():
        if (column := attach.column_named(adata, str(source))) not in adata.obs:
            raise InputError(f"the regions {str(source)!r} are neither a file nor a column ({examples(adata.obs, 8)})")
        cells, origin = attach.as_labels(adata.obs[column]), {"column": column}
    elif path.name.lower().removesuffix(".gz").endswith("json"):
        cells, origin["in_pixels"] = regions_at(path, adata)
    elif side_tables.renames_regions(path):
        cells = _renamed(adata, path, key if key in adata.obs else Key.region)
    else:
        cells = attach.read_labels(adata, path, preferred)[0]
    names = _cleaned(cells)
    if names.dropna().isin(NO_REGION).all():
        raise InputError(f"{source} gives no region to any spot that passed quality control")
    return names, origin


def _cleaned(cells: Any) -> pd.Series:
    return pd.Series(np.asarray(cells, object), dtype=object).replace(FILTERED, UNASSIGNED).map(str.strip, "ignore")


def follow_edit(adata: AnnData, path: Path) -> None:
    """Take the regions from an edited `regions.tsv`. If it only renames them, the tree and the evidence stand."""
    names, keys = attach.read_labels(adata, path, "region")[0], RegionKeys()
    before, adata.obs[keys.key] = adata.obs[keys.key], names
    if Regions.of(adata).keys:
        adata.obs[keys.key] = before
        rename(adata, keys, dict(set(zip(before, names, strict=True))))
    else:
        assign_regions(adata, path)
        recorded(adata, keys.stage)["is_edited"] = True


def _renamed(adata: AnnData, path: Path, column: str) -> pd.Series:
    if column not in adata.obs or (regions := Regions.of(adata, column)).origin == "given":
        raise InputError(f"{path} names regions, and none have been found; call regionwise.detect_regions first")
    table, sizes = side_tables.read_spot_table(path), regions.tree.set_index("region")["spots"]
    listed = pd.to_numeric(table.get("spots", table["region"].map(sizes)), errors="coerce")
    if (wrong := (table["region"].map(sizes) != listed) | table["region"].duplicated()).any():
        raise InputError(
            f"the regions {examples(table['region'][wrong])} of {path} are not those that are found now; "
            "edit a fresh copy, or use a table with a row per spot"
        )
    names = table["name"].where(table["name"] != "", table["region"]).set_axis(table["region"])
    cells = regions.labels.astype(object).where(regions.labels == ISOLATED)
    for level in regions.levels:
        cells = level.labels.astype(object).map(names).astype(object).combine_first(cells)
    return cells[adata.obs_names]
