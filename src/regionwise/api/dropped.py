"""The features that quality control dropped, kept beside the others in a way that survives subsetting of spots."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Sparse
from regionwise.errors import InputError

KEY = "dropped_features"
_VALUES, _ROWS = "dropped_values", "dropped_rows"


def store(adata: AnnData, values: Sparse, var: pd.DataFrame) -> None:
    adata.obsm[KEY], adata.uns[KEY] = values, var.filter(["gene_id", "symbol"]).astype(str)
    adata.uns.pop(_VALUES, None)


@contextmanager
def outside_obsm(adata: AnnData) -> Iterator[None]:
    """For writing a result: R's readers make all of `obsm` dense. Only each spot's row of the values stays there."""
    adata.uns[_VALUES] = values = adata.obsm.pop(KEY)
    adata.obsm[_ROWS] = np.arange(adata.n_obs, dtype=np.int32)[:, None]
    try:
        yield
    finally:
        adata.obsm[KEY] = values
        del adata.uns[_VALUES], adata.obsm[_ROWS]


def _values(adata: AnnData) -> Sparse:
    if KEY in adata.obsm:
        return adata.obsm[KEY]
    if _ROWS in adata.obsm and _VALUES in adata.uns:
        return sparse.csr_matrix(adata.uns[_VALUES])[np.ravel(adata.obsm[_ROWS]).astype(int)]
    # Left out, they would look like features that the input does not list, which may be taken for zero.
    raise InputError(
        "a sample no longer holds the values of the features that quality control dropped; "
        "use its result.h5ad as it was written, or preprocess its input again"
    )


def with_dropped(adata: AnnData) -> tuple[Sparse, pd.DataFrame]:
    """The values of all the input's features, and a table of them with `gene_id`, `symbol` and `kept`."""
    parts = [(adata.X, adata.var.assign(kept=True))]
    if len(adata.uns.get(KEY, ())):
        parts.append((_values(adata), adata.uns[KEY].assign(kept=False)))
    var = pd.concat([var for _, var in parts if len(var)])
    var = var.assign(**{name: var[name].astype(str) if name in var else var.index for name in ("gene_id", "symbol")})
    values = sparse.hstack([sparse.csr_matrix(values) for values, _ in parts], format="csr", dtype=np.float32)
    return values, var[["gene_id", "symbol", "kept"]]
