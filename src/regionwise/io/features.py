"""Which of a matrix's features are genes, and which are controls that measure its background."""

import re

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array, totals
from regionwise.io.notes import note, record_reading
from regionwise.io.text import column_key

ID_COLUMNS = ("gene_id", "gene_ids", "ensembl_id", "ensembl_gene_id", "geneid")
SYMBOL_COLUMNS = (
    *("symbol", "symbols", "gene_symbol", "gene_symbols", "real_gene_name", "gene_name", "gene_names", "genename"),
    *("feature_name", "external_gene_name", "hgnc_symbol", "mgi_symbol"),
)
TYPE_COLUMNS = ("feature_type", "feature_types")
# As Xenium, MERSCOPE and CosMx name them.
_CONTROL_NAME = re.compile(
    r"(blank|negprb|negative|systemcontrol|falsecode|negcontrol(probe|codeword)|(unassigned|deprecated)codeword"
    r"|intergenic_region)[-_. ]?\d+",
    re.IGNORECASE,
)
_CONTROL_TYPE = re.compile("control|codeword", re.IGNORECASE)


def is_control(var: pd.DataFrame) -> Array:
    found = [names.str.fullmatch(_CONTROL_NAME) for names in _names(var)]
    return np.any([*found, *(kinds.str.contains(_CONTROL_TYPE) for kinds in _types(var))], axis=0)


def is_gene(var: pd.DataFrame) -> Array:
    """Not a control, an antibody or another kind of feature, nor a probe that 10x Genomics has withdrawn."""
    withdrawn = [names.str.startswith("DEPRECATED_") for names in _names(var)]
    other = [~genes for kinds in _types(var) if (genes := kinds == "Gene Expression").any()]
    return ~np.any([is_control(var), *withdrawn, *other], axis=0)


def keep_genes(adata: AnnData) -> AnnData:
    """Each location's sum over the controls stays, in `obs["control_counts"]`."""
    controls, genes = is_control(adata.var), is_gene(adata.var)
    if controls.any():
        adata.obs["control_counts"] = totals(adata.X[:, controls], axis=1)
        record_reading(adata, controls=int(controls.sum()))
    if others := np.count_nonzero(~genes & ~controls):
        note(adata, f"{others:,} features were left out as withdrawn probes, or as not being genes.")
    if genes.all():
        return adata
    return AnnData(adata.X[:, genes], obs=adata.obs, var=adata.var[genes], obsm=dict(adata.obsm), uns=adata.uns)


def _names(var: pd.DataFrame) -> list[pd.Series]:
    return [var.index.to_series().astype(str), *_columns(var, (*ID_COLUMNS, *SYMBOL_COLUMNS))]


def _types(var: pd.DataFrame) -> list[pd.Series]:
    return _columns(var, TYPE_COLUMNS)


def _columns(var: pd.DataFrame, keys: tuple[str, ...]) -> list[pd.Series]:
    return [column.astype(str) for name, column in var.items() if column_key(str(name)) in keys]
