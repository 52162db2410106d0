"""The steps that the MIST paper took in scanpy, on plain arrays."""

import numpy as np
import scanpy as sc
from anndata import AnnData

from regionwise.core.arrays import Array, Matrix, Sparse, dense, with_data

_NEIGHBOURS = 15


def variable_genes(cpm: Sparse, fraction: float) -> Sparse:
    """log2(CPM + 1) of that share of the genes, those with the highest standardised dispersion."""
    logs = AnnData(with_data(cpm, np.log1p(cpm.data, dtype=np.float64)))
    sc.pp.highly_variable_genes(logs, n_top_genes=max(int(fraction * logs.n_vars), 1))
    kept = cpm[:, logs.var["highly_variable"].to_numpy()]
    return with_data(kept, np.log2(kept.data + 1))


def pca(values: Matrix, coordinates: Array | None = None, *, n_components: int = 30, seed: int = 0) -> Array:
    """Fewer components than were asked for, where the data have fewer."""
    n_components = max(1, min(n_components, values.shape[0] - 1, values.shape[1]))
    if n_components < min(values.shape):
        return sc.pp.pca(values, n_components, svd_solver="arpack", random_state=seed)
    return sc.pp.pca(dense(values), n_components, svd_solver="full")


def with_neighbours(points: Array, seed: int) -> AnnData:
    """scanpy's own search compiles for a minute and is approximate, so it is given scikit-learn's."""
    adata = AnnData(points)
    neighbours = max(min(_NEIGHBOURS, len(points) - 1), 2)
    sc.pp.neighbors(adata, neighbours, use_rep="X", transformer="sklearn", random_state=seed)
    return adata
