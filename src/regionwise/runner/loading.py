"""A sample as the jobs before this one left it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anndata
from anndata import AnnData

from regionwise.api.own_regions import FOUND_COLUMNS, assign_regions
from regionwise.api.region_table import region_table, take_regions
from regionwise.io.stored import read_additions
from regionwise.io.tsv import read_tsv
from regionwise.names import set_aside
from regionwise.runner.fingerprint import digest


def load_sample(files: Mapping[str, Any]) -> tuple[AnnData, dict[str, Any]]:
    """From a rule's inputs: `prepared`, the `additions` to it, and the tables, which are named as their files are."""
    adata = anndata.read_h5ad(files["prepared"])
    for path in files["additions"]:
        read_additions(adata, path)
    paths = {Path(path).stem: Path(path) for path in files["tables"]}
    regions = paths.pop("regions")
    tables = {name: read_tsv(path) for name, path in paths.items()}
    if digest(regions) == adata.uns["regionwise"]["regions"]["digest"]:
        tables["regions"] = read_tsv(regions, None if "qc" in tables else FOUND_COLUMNS)  # only the report shows it all
        take_regions(adata, tables["regions"])
    else:
        _take_edited(adata, regions, tables)
    return adata, tables


def _take_edited(adata: AnnData, path: Path, tables: dict[str, Any]) -> None:
    """What the method said of its own regions no longer holds."""
    adata.obs = set_aside(adata.obs, FOUND_COLUMNS)
    assign_regions(adata, path)
    facts = adata.uns["regionwise"]["regions"]
    facts["methods"] = "Regions were edited by hand."
    facts["note"] = (
        "These regions were edited by hand in regions.tsv. To keep them when an input or a setting changes, "
        "copy that file out of results/ and name it in the sheet's column 'regions'."
    )
    if "qc" in tables:
        tables |= {"regions": region_table(adata.obs, tables["qc"]), "region_search": facts["search"]}
