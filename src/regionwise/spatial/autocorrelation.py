"""How much neighbours have in common."""

import numpy as np
from scipy import sparse

from regionwise.core.arrays import (
    BLOCK_VALUES,
    Array,
    Sparse,
    blocks,
    row_blocks,
    row_view,
    scale_rows,
    totals,
    with_data,
)
from regionwise.core.parallel import each
from regionwise.spatial.neighbours import edges

_IN_CACHE = 8
_FEWEST_GENES = 64  # at a time


def lag_covariance(graph: Sparse, values: Array) -> Array:
    """Each centred column's mean product over pairs of neighbours. Independent noise adds nothing to it."""
    return np.einsum("ij,ij->j", values, graph @ values, dtype=np.float64) / max(graph.nnz, 1)


def robust_moran_z(graph: Sparse, values: Array) -> Array:
    """Each centred column's sum of products over edges, over the root of their squares' sum.

    Unlike Moran's I, it holds its level where the noise varies over the slide, or has outliers.
    """
    first, second = edges(graph)
    products = values[first] * values[second]
    return products.sum(axis=0) / np.sqrt(np.maximum((products**2).sum(axis=0), 1e-30))


def residual_moments(counts: Sparse, depth: Array, graph: Sparse) -> tuple[Array, Array]:
    """Of each gene's (count - depth x share) / root of depth: the sum of products over edges, and of squares."""
    root, shares = np.sqrt(depth), totals(counts, axis=0) / depth.sum()
    scaled = scale_rows(counts, 1 / root)
    upper, around = sparse.triu(graph, format="csr").astype(np.float32), graph @ root
    by_gene = each(lambda rows: row_view(scaled, rows).tocsc(), row_blocks(scaled))

    def products(genes: slice) -> Array:
        block = np.vstack([part[:, genes].toarray(order="C") for part in by_gene])
        return np.einsum("ij,ij->j", block, upper @ block)

    width = min(_IN_CACHE * counts.shape[0], BLOCK_VALUES // _FEWEST_GENES)
    paired = np.concatenate(each(products, blocks(counts.shape[1], width)))
    lagged = paired - shares * (around.astype(np.float32) @ scaled) + shares**2 * (around @ root) / 2
    return lagged, totals(with_data(scaled, scaled.data**2), axis=0) - shares**2 * depth.sum()
