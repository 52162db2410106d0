"""The features that quality control dropped, kept beside the others in a way that survives subsetting of spots."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import Sparse
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import metadata


def store(adata: AnnData, values: Sparse, var: pd.DataFrame) -> None:
    """R's readers make all of `obsm` dense, so only each spot's row of the values is there."""
    adata.uns[Key.dropped], adata.uns[Key.dropped_values] = var.filter(["gene_id", "symbol"]).astype(str), values
    adata.obsm[Key.dropped_rows] = np.arange(adata.n_obs, dtype=np.int32)[:, None]


def dropped_values(adata: AnnData) -> list[Sparse]:
    """One matrix, or none if no feature was dropped."""
    if not metadata(adata) or not len(adata.uns.get(Key.dropped, ())):
        return []
    if Key.dropped_rows not in adata.obsm or Key.dropped_values not in adata.uns:
        # Left out, they would look like features that the input does not list, which may be taken for zero.
        raise InputError(
            "a sample no longer holds the values of the features that quality control dropped; "
            "use its result.h5ad as it was written, or preprocess its input again"
        )
    return [sparse.csr_matrix(adata.uns[Key.dropped_values])[np.ravel(adata.obsm[Key.dropped_rows]).astype(int)]]


def with_dropped(adata: AnnData) -> tuple[Sparse, pd.DataFrame]:
    """The values of all the input's features, and a table of them with `gene_id`, `symbol` and `kept`."""
    parts = [(adata.X, adata.var.assign(kept=True))]
    parts += [(values, adata.uns[Key.dropped].assign(kept=False)) for values in dropped_values(adata)]
    var = pd.concat([var for _, var in parts if len(var)])
    var = var.assign(**{name: var[name].astype(str) if name in var else var.index for name in ("gene_id", "symbol")})
    values = sparse.hstack([sparse.csr_matrix(values) for values, _ in parts], format="csr", dtype=np.float32)
    return values, var[["gene_id", "symbol", "kept"]]
