"""Leiden and Louvain communities in scanpy's default graph of similar spots. They do not use the coordinates."""

import random
from collections.abc import Callable

import igraph
import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from regionwise.arrays import Array, Sparse
from regionwise.regions.base import Segmentation, Tissue

_NEIGHBOURS = 15
_SEARCH_STEPS = 20


def detect_leiden(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    graph = _similarity_graph(tissue.embedding)
    return _search(lambda r: graph.community_leiden("modularity", "weight", r, n_iterations=-1), n_regions, seed)


def detect_louvain(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    graph = _similarity_graph(tissue.embedding)
    return _search(lambda r: graph.community_multilevel(resolution=r), n_regions, seed)  # unweighted, as in scanpy


def connectivities(points: Array) -> Sparse:
    """UMAP's fuzzy graph of 15 neighbours, the point included. scanpy gives the same, after a minute of compiling."""
    k = min(_NEIGHBOURS, len(points))
    distances, nearest = NearestNeighbors(n_neighbors=k - 1).fit(points).kneighbors()
    excess, low, high = distances - distances[:, :1], np.full((len(points), 1), -20.0), np.full((len(points), 1), 20.0)
    for _ in range(40):  # each point's scale is the one at which its weights sum to log2(k)
        middle = (low + high) / 2
        weights = np.exp(-excess / np.exp(middle))
        is_wide = weights.sum(axis=1, keepdims=True) > np.log2(k)
        low, high = np.where(is_wide, low, middle), np.where(is_wide, middle, high)
    directed = sparse.csr_matrix(
        (weights.ravel(), nearest.ravel(), np.arange(0, weights.size + 1, k - 1)), (len(points),) * 2
    )
    return (directed + directed.T - directed.multiply(directed.T)).tocsr()


def _similarity_graph(points: Array) -> igraph.Graph:
    return igraph.Graph.Weighted_Adjacency(connectivities(points), mode="upper")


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
