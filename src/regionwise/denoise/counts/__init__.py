"""The default denoiser: a low-rank, spatially smoothed, negative binomial model of the counts.

`fit` finds the factors, `loadings` shrinks each gene's use of them, `model` gives posterior means, and `dropout`
handles slides on which values were lost outright.
"""

import numpy as np
from scipy import sparse

from regionwise.arrays import Array, Sparse
from regionwise.denoise.base import Estimate, Slide
from regionwise.denoise.counts import dropout
from regionwise.denoise.counts.fit import Fit, fit
from regionwise.denoise.truncated import log_cpm_given_nonzero
from regionwise.spatial.smoothing import laplacian


def denoise(slide: Slide, *, seed: int = 0, threads: int = 1, max_rank: int = 50) -> Estimate:
    counts, roughness = slide.counts, _within_regions(slide.graph, slide.regions())

    def fit_to(values: Sparse, seed: int) -> Fit:
        return fit(values, slide.depth, roughness, max_rank, seed)

    lost = dropout.lost_share(counts, slide.depth) if np.prod(counts.shape) <= dropout.MAX_VALUES else 0.0
    if lost > dropout.MIN_LOST:
        cpm, means, found = dropout.estimate(counts, slide.depth, lost, fit_to, seed)
        estimate = Estimate(cpm)
    else:
        lost, found = 0.0, fit_to(counts, seed)
        estimate = Estimate(lambda: found.model.cpm(counts), model=found.model)

    def given_nonzero(spots: Array, genes: Array) -> Array:
        mean = means[spots, genes] if lost else found.model.prior_mean(spots, genes)
        return log_cpm_given_nonzero(mean, found.model.theta[genes], slide.depth[spots])

    estimate.given_nonzero = given_nonzero
    estimate.facts = {"rank": len(found.strengths), "smoothing": found.strengths, "lost_share": lost}
    return estimate


def _within_regions(graph: Sparse, labels: Array) -> Sparse:
    """The Laplacian of the edges that cross no border."""
    pairs = graph.tocoo()
    inside = labels[pairs.row] == labels[pairs.col]
    cut = sparse.csr_matrix((pairs.data[inside], (pairs.row[inside], pairs.col[inside])), shape=graph.shape)
    return laplacian(cut, graph.nnz / graph.shape[0])
