"""The features that quality control dropped, kept beside the others in a way that survives subsetting of spots."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Sparse

KEY = "dropped_features"


def store(adata: AnnData, values: Sparse, var: pd.DataFrame) -> None:
    adata.obsm[KEY], adata.uns[KEY] = values, var.filter(["gene_id", "symbol"]).astype(str)


def with_dropped(adata: AnnData) -> tuple[Sparse, pd.DataFrame]:
    """The values of all the input's features, and a table of them with `gene_id`, `symbol` and `kept`."""
    parts = [(adata.X, adata.var.assign(kept=True))]
    if KEY in adata.obsm and KEY in adata.uns:
        parts.append((adata.obsm[KEY], adata.uns[KEY].assign(kept=False)))
    var = pd.concat([var for _, var in parts if len(var)])
    var = var.assign(**{name: var[name].astype(str) if name in var else var.index for name in ("gene_id", "symbol")})
    values = sparse.hstack([sparse.csr_matrix(values) for values, _ in parts], format="csr", dtype=np.float32)
    return values, var[["gene_id", "symbol", "kept"]]
