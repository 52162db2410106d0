"""Leiden and Louvain communities in scanpy's graph of similar spots. They do not use the coordinates."""

import random
from collections.abc import Callable

import igraph
import numpy as np
import scanpy as sc

from regionwise.core.arrays import Array
from regionwise.reduce.scanpy_steps import with_neighbours
from regionwise.regions.base import Segmentation, Tissue

_SEARCH_STEPS = 20


def detect_leiden(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    adata = with_neighbours(tissue.embedding, seed)

    def partition(resolution: float) -> Array:
        sc.tl.leiden(adata, resolution, flavor="igraph", n_iterations=-1, random_state=seed)
        return adata.obs["leiden"].to_numpy(int)

    return _search(partition, n_regions)


def detect_louvain(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0) -> Segmentation:
    """scanpy is dropping its own Louvain, so this is the call to igraph that it made, without weights."""
    graph = igraph.Graph.Weighted_Adjacency(with_neighbours(tissue.embedding, seed).obsp["connectivities"], "upper")

    def partition(resolution: float) -> Array:
        igraph.set_random_number_generator(random.Random(seed))
        return np.array(graph.community_multilevel(resolution=resolution).membership)

    return _search(partition, n_regions)


def _search(partition: Callable[[float], Array], n_regions: int | None) -> Segmentation:
    """Resolution 1, or bisect for the one that comes closest to `n_regions`."""
    low, high, tried = 1e-3, 1e3, []
    for _ in range(_SEARCH_STEPS):
        labels = partition(resolution := float(np.sqrt(low * high)))
        excess = labels.max() + 1 - n_regions if n_regions else 0
        tried.append((abs(excess), resolution, labels))
        if excess == 0:
            break
        low, high = (low, resolution) if excess > 0 else (resolution, high)
    _, resolution, labels = min(tried, key=lambda attempt: attempt[:2])
    return Segmentation(labels, metadata={"resolution": resolution})
