"""The default denoiser: a low-rank, spatially smoothed, negative binomial model of the counts.

`fit` finds the factors, `loadings` shrinks each gene's use of them, `absence` lowers a gene where a region lacks
it, `noise` sets how far a spot's own count is trusted, and `model` gives posterior means.
"""

from scipy import sparse

from regionwise.arrays import Array, Sparse
from regionwise.denoise.base import Estimate, Slide
from regionwise.denoise.counts.fit import fit
from regionwise.spatial.smoothing import laplacian


def denoise(slide: Slide, *, seed: int = 0, threads: int = 1, max_rank: int = 50) -> Estimate:
    labels = slide.regions()
    model, strengths = fit(slide.counts, slide.depth, labels + 1, _within_regions(slide.graph, labels), max_rank, seed)
    facts = {"rank": len(strengths), "smoothing": strengths, "clumping": model.clumping}
    return Estimate(lambda: model.cpm(slide.counts), facts, model)


def _within_regions(graph: Sparse, labels: Array) -> Sparse:
    """The Laplacian of the edges that cross no border."""
    pairs = graph.tocoo()
    inside = labels[pairs.row] == labels[pairs.col]
    cut = sparse.csr_matrix((pairs.data[inside], (pairs.row[inside], pairs.col[inside])), shape=graph.shape)
    return laplacian(cut, graph.nnz / graph.shape[0])
