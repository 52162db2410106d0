"""Regions that the user supplies."""

from os import PathLike
from pathlib import Path

import pandas as pd
from anndata import AnnData

from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key, RegionKeys
from regionwise.core.metadata import recorded
from regionwise.core.names import FILTERED, ISOLATED, NO_REGION, UNASSIGNED
from regionwise.io import attach, side_tables
from regionwise.io.geojson import regions_at
from regionwise.stored.regions import Regions, store_given
from regionwise.stored.sample import require_preprocessed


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
    path, origin = Path(source), dict[str, object]()
    if not path.is_file():
        if (column := attach.column_named(adata, str(source))) not in adata.obs:
            raise InputError(f"the regions {str(source)!r} are neither a file nor a column ({examples(adata.obs, 8)})")
        cells, origin = attach.as_labels(adata.obs[column]), {"column": column}
    elif path.name.lower().removesuffix(".gz").endswith("json"):
        cells, in_pixels = regions_at(path, adata)
        origin = {"file": path.name, "in_pixels": in_pixels}
    elif side_tables.renames_regions(path):
        cells, origin = _renamed(adata, path, key_added if key_added in adata.obs else Key.region), {"file": path.name}
    else:
        cells, origin = attach.read_labels(adata, path, "region")[0], {"file": path.name}
    names = pd.Series(cells, dtype=object).replace(FILTERED, UNASSIGNED).fillna(UNASSIGNED).str.strip()
    if names.isin(NO_REGION).all():
        raise InputError(f"{source} gives no region to any spot that passed quality control")
    store_given(adata, RegionKeys(key_added), names, method="own", **origin)


def follow_edit(adata: AnnData, path: Path) -> None:
    """Take the regions from an edited `regions.tsv`. If it only renames them, the tree and the evidence stand."""
    names, keys = attach.read_labels(adata, path, "region")[0], RegionKeys()
    adata.obs[keys.key] = names
    if (regions := Regions.of(adata)).keys:
        adata.obs[keys.key], adata.obs[keys.subregion] = regions.labels, regions.levels[-1].labels
    else:
        assign_regions(adata, path)
        recorded(adata, keys.stage)["is_edited"] = True


def _renamed(adata: AnnData, path: Path, column: str) -> pd.Series:
    if column not in adata.obs or (regions := Regions.of(adata, column)).origin != "found":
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
