"""Regions that the user supplies."""

from os import PathLike
from pathlib import Path

import pandas as pd
from anndata import AnnData

from regionwise.api import stored_tree
from regionwise.api.state import keep_own_columns, record, require_preprocessed
from regionwise.errors import InputError, examples
from regionwise.io import attach, side_tables
from regionwise.io.geojson import regions_at
from regionwise.io.text import open_table
from regionwise.names import FILTERED, ISOLATED, NO_REGION, UNASSIGNED, region_order

FOUND_COLUMNS = ["region", "subregion", "confidence", "boundary"]


def assign_regions(adata: AnnData, source: str | PathLike[str]) -> None:
    """Take a preprocessed sample's regions from the user. Spots that the source lacks are "unassigned".

    Parameters
    ----------
    source
        A column of `obs`; a table keyed by spot, such as Loupe Browser's; or QuPath's GeoJSON, in which the smaller
        of two overlapping annotations wins. Or, after `detect_regions`, a table of `region` and `name`, such as an
        edited `region_tree.tsv`: each spot takes the name of the finest region that is listed and holds it.
        A file that is evidently of another slide, or in another unit, is refused.

    Writes
    ------
    `obs["region"]` and the same in `obs["subregion"]`.
    """
    require_preprocessed(adata)
    path = Path(source)
    if not path.is_file():
        if (column := attach.column_named(adata, str(source))) not in adata.obs:
            raise InputError(f"the regions {str(source)!r} are neither a file nor a column ({examples(adata.obs, 8)})")
        cells, origin = attach.as_labels(adata.obs[column]), f"the input's column {column!r}"
    elif path.name.lower().removesuffix(".gz").endswith("json"):
        cells, in_pixels = regions_at(path, adata)
        origin = f"{path.name}, in pixels of the instrument's image" if in_pixels else path.name
    else:
        cells = _renamed(adata, path) if renames_regions(path) else attach.read_labels(adata, path, "region")[0]
        origin = path.name
    names = pd.Series(cells, dtype=object).replace(FILTERED, UNASSIGNED).fillna(UNASSIGNED).str.strip()
    if names.isin(NO_REGION).all():
        raise InputError(f"{source} gives no region to any spot that passed quality control")
    clear_regions(adata)
    adata.obs["region"] = adata.obs["subregion"] = pd.Categorical(names, categories=region_order(names.unique()))
    search = pd.DataFrame({"n_regions": [], "chosen": []})
    record(adata, "regions", {"method": "own", "search": search, "methods": f"Regions were taken from {origin}."})


def clear_regions(adata: AnnData) -> None:
    keep_own_columns(adata, "regions", FOUND_COLUMNS)
    adata.obs = adata.obs.drop(columns=FOUND_COLUMNS, errors="ignore")
    stored_tree.discard(adata)


def renames_regions(source: str | PathLike[str]) -> bool:
    """Whether this is a table with a row per region, not per spot."""
    path = Path(source)
    if not path.is_file() or path.name.lower().removesuffix(".gz").endswith(("json", ".parquet")):
        return False
    keys = set(open_table(path, {"region", "name"}).keys)
    return {"region", "name"} <= keys and not keys & {"spot", "barcode", "cell", "cell_id", "x"}


def _renamed(adata: AnnData, path: Path) -> pd.Series:
    if not stored_tree.is_current(adata):
        raise InputError(f"{path} names regions, and none have been found; call regionwise.detect_regions first")
    table, sizes = side_tables.read_spot_table(path), stored_tree.nodes(adata).set_index("region")["spots"]
    listed = pd.to_numeric(table.get("spots", table["region"].map(sizes)), errors="coerce")
    if (wrong := (table["region"].map(sizes) != listed) | table["region"].duplicated()).any():
        raise InputError(
            f"the regions {examples(table['region'][wrong])} of {path} are not those that are found now; "
            "edit a fresh copy, or use a table with a row per spot"
        )
    names = table["name"].where(table["name"] != "", table["region"]).set_axis(table["region"])
    cells = adata.obs["region"].astype(object).where(adata.obs["region"] == ISOLATED)
    for level in stored_tree.levels(adata):
        cells = level.astype(object).map(names).astype(object).combine_first(cells)
    return cells[adata.obs_names]
