"""A sample, or the joint run, as the jobs before this one left it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anndata
import pandas as pd
from anndata import AnnData

from regionwise.api.own_regions import follow_edit
from regionwise.io.tsv import read_by_sample, read_tsv
from regionwise.runner.edits import is_edited
from regionwise.stored.sidecar import read_sidecar


def load(files: Mapping[str, Any]) -> AnnData:
    """From a rule's inputs: `prepared` and its `sidecars`. The user's edits to the table `regions` go on top."""
    adata = anndata.read_h5ad(files["prepared"])
    for path in files.get("sidecars", ()):
        read_sidecar(adata, path)
    for path in filter(is_edited, map(Path, files.get("regions", ()))):
        follow_edit(adata, path)
    return adata


def load_qc(job: Any) -> pd.DataFrame:
    return read_tsv(job.input.qc[0]) if job.wildcards.get("sample") else read_by_sample(job.input.qc)
