"""A sample as the jobs before this one left it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anndata
from anndata import AnnData

from regionwise.api.region_table import take_regions
from regionwise.io.stored import read_additions
from regionwise.io.tsv import read_tsv


def load_sample(files: Mapping[str, Any]) -> tuple[AnnData, dict[str, Any]]:
    """From a rule's inputs: `prepared`, any `additions` to it, and the tables, which are named as their files are."""
    adata = anndata.read_h5ad(files["prepared"])
    for path in files.get("additions", ()):
        read_additions(adata, path)
    tables = {Path(path).stem: read_tsv(path) for path in files["tables"]}
    take_regions(adata, tables["regions"])
    return adata, tables
