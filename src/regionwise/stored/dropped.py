"""The features that quality control dropped, kept beside the others in a way that survives subsetting of spots."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.core.arrays import Sparse
from regionwise.core.errors import InputError
from regionwise.core.keys import Key


def store(adata: AnnData, values: Sparse, var: pd.DataFrame) -> None:
    adata.obsm[Key.dropped], adata.uns[Key.dropped] = values, var.filter(["gene_id", "symbol"]).astype(str)
    adata.uns.pop(Key.dropped_values, None)


@contextmanager
def outside_obsm(adata: AnnData) -> Iterator[None]:
    """For writing a result: R's readers make all of `obsm` dense. Only each spot's row of the values stays there."""
    if Key.dropped not in adata.obsm:
        yield
        return
    adata.uns[Key.dropped_values] = values = adata.obsm.pop(Key.dropped)
    adata.obsm[Key.dropped_rows] = np.arange(adata.n_obs, dtype=np.int32)[:, None]
    try:
        yield
    finally:
        adata.obsm[Key.dropped] = values
        del adata.uns[Key.dropped_values], adata.obsm[Key.dropped_rows]


def _values(adata: AnnData) -> Sparse:
    if Key.dropped in adata.obsm:
        return adata.obsm[Key.dropped]
    if Key.dropped_rows in adata.obsm and Key.dropped_values in adata.uns:
        return sparse.csr_matrix(adata.uns[Key.dropped_values])[np.ravel(adata.obsm[Key.dropped_rows]).astype(int)]
    # Left out, they would look like features that the input does not list, which may be taken for zero.
    raise InputError(
        "a sample no longer holds the values of the features that quality control dropped; "
        "use its result.h5ad as it was written, or preprocess its input again"
    )


def with_dropped(adata: AnnData) -> tuple[Sparse, pd.DataFrame]:
    """The values of all the input's features, and a table of them with `gene_id`, `symbol` and `kept`."""
    parts = [(adata.X, adata.var.assign(kept=True))]
    if len(adata.uns.get(Key.dropped, ())):
        parts.append((_values(adata), adata.uns[Key.dropped].assign(kept=False)))
    var = pd.concat([var for _, var in parts if len(var)])
    var = var.assign(**{name: var[name].astype(str) if name in var else var.index for name in ("gene_id", "symbol")})
    values = sparse.hstack([sparse.csr_matrix(values) for values, _ in parts], format="csr", dtype=np.float32)
    return values, var[["gene_id", "symbol", "kept"]]
