"""Gene pairs' rank correlations in the Allen Brain Atlas, as measured, and after denoising (Figure 5)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.stats import spearmanr

from regionwise.api.imputation import denoised
from regionwise.core.arrays import dense
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key


def coexpression(adata: AnnData, atlas: pd.DataFrame, pairs: Sequence[Sequence[str]]) -> dict[str, pd.DataFrame]:
    """The pairs' log2 values in each source, and their Spearman correlations. Letter case is ignored."""
    spelling = {name.casefold(): name for name in adata.var_names[::-1]}
    if absent := [gene for pair in pairs for gene in pair if gene.casefold() not in spelling]:
        raise InputError(f"the genes {examples(absent)} of papers.mist_fig5.pairs are not in the sample after QC")
    atlas = atlas.rename(columns=str.casefold)
    tables, rows = [], []
    for pair in pairs:
        keys = [gene.casefold() for gene in pair]
        names = [spelling[key] for key in keys]
        sources = {"atlas": atlas[keys].to_numpy()} if set(keys) <= set(atlas) else {}
        sources["measured"] = np.log2(dense(adata[:, names].layers[Key.cpm]) + 1)
        sources["denoised"] = np.log2(denoised(adata, names).to_numpy() + 1)
        for source, values in sources.items():
            table = pd.DataFrame(values, columns=["first", "second"]).assign(genes="-".join(pair), source=source)
            table[["x", "y"]] = np.nan if source == "atlas" else adata.obsm[Key.spatial]
            tables.append(table)
            rows.append(("-".join(pair), *pair, source, *spearmanr(*values.T)))
    columns = ["genes", "gene_1", "gene_2", "source", "spearman", "p_value"]
    return {"values": pd.concat(tables), "correlations": pd.DataFrame(rows, columns=columns)}
