"""Leiden and Louvain communities in scanpy's default graph of similar spots. They do not use the coordinates."""

import random
from collections.abc import Callable

import igraph
import numpy as np
import scanpy as sc
from anndata import AnnData
from scipy import sparse

from regionwise.arrays import Array
from regionwise.regions.base import Segmentation, Tissue

_NEIGHBOURS = 15
_SEARCH_STEPS = 20


def detect_leiden(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    graph = _similarity_graph(tissue.embedding)
    return _search(lambda r: graph.community_leiden("modularity", "weight", r, n_iterations=-1), n_regions, seed)


def detect_louvain(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    graph = _similarity_graph(tissue.embedding)
    return _search(lambda r: graph.community_multilevel(resolution=r), n_regions, seed)  # unweighted, as in scanpy


def _similarity_graph(points: Array) -> igraph.Graph:
    adata = AnnData(points)
    # The default search spends a minute compiling, and this exact one gives the same graph.
    sc.pp.neighbors(adata, min(_NEIGHBOURS, len(points) - 1), use_rep="X", transformer="sklearn")
    return igraph.Graph.Weighted_Adjacency(sparse.csr_matrix(adata.obsp["connectivities"]), mode="upper")


def _search(partition: Callable[[float], igraph.VertexClustering], n_regions: int | None, seed: int) -> Segmentation:
    """Resolution 1, or bisect for the one that comes closest to `n_regions`."""
    low, high, tried = 1e-3, 1e3, []
    for _ in range(_SEARCH_STEPS):
        resolution = float(np.sqrt(low * high))
        igraph.set_random_number_generator(random.Random(seed))
        found = partition(resolution)
        excess = len(found) - (n_regions or len(found))
        tried.append((abs(excess), resolution, found.membership))
        if excess == 0:
            break
        low, high = (low, resolution) if excess > 0 else (resolution, high)
    _, resolution, labels = min(tried)
    return Segmentation(np.array(labels), facts={"resolution": resolution})
