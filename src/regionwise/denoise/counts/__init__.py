"""The default denoiser: a low-rank, spatially smoothed, negative binomial model of the counts.

`fit` finds the factors, `loadings` shrinks each gene's use of them, `absence` lowers a gene where a region lacks
it, `noise` sets how far a spot's own count is trusted, and `model` gives posterior means.
"""

import numpy as np
from scipy import sparse

from regionwise.core import parallel
from regionwise.core.arrays import Array, Sparse, binned
from regionwise.denoise.base import Estimate, Slide
from regionwise.denoise.counts.fit import fit
from regionwise.spatial.neighbours import contracted, find_lattice
from regionwise.spatial.smoothing import laplacian
from regionwise.spatial.tiles import renumbered, tiles

_MOST_BINS = 1_000_000


def denoise(slide: Slide, *, seed: int = 0, threads: int = 1, max_rank: int = 50) -> Estimate:
    with parallel.using(threads):
        counts, depth, labels, graph = slide.counts, slide.depth, slide.regions(), slide.graph
        if (tile := _tiles(slide, labels)) is not None:
            of_tiles = np.zeros(tile.max() + 1, int)
            of_tiles[tile] = labels
            counts, depth, labels, graph = (
                binned(counts, tile),
                np.bincount(tile, depth),
                of_tiles,
                contracted(graph, tile),
            )
        model, strengths = fit(counts, depth, labels + 1, _within_regions(graph, labels), max_rank, seed)
    model = model if tile is None else model.for_bins(tile, slide.depth)
    metadata = {"rank": len(strengths), "smoothing": strengths, "overdispersion": model.overdispersion}
    return Estimate(lambda: model.cpm(slide.counts), metadata, model)


def _tiles(slide: Slide, labels: Array) -> Array | None:
    """For very many bins, tiles that cross no border. Cells are never binned, since each has its own type."""
    if len(labels) <= _MOST_BINS or (lattice := find_lattice(slide.coordinates)).kind == "scattered":
        return None
    side = np.ceil(np.sqrt(2 * len(labels) / _MOST_BINS)) * lattice.spacing
    return renumbered(tiles(slide.coordinates, side) * (labels.max() + 2) + labels + 1).astype(np.int32)


def _within_regions(graph: Sparse, labels: Array) -> Sparse:
    """The Laplacian of the edges that cross no border."""
    pairs = graph.tocoo()
    inside = labels[pairs.row] == labels[pairs.col]
    cut = sparse.csr_matrix((pairs.data[inside], (pairs.row[inside], pairs.col[inside])), shape=graph.shape)
    return laplacian(cut, graph.nnz / graph.shape[0])
