"""How much a spot's true value varies about the model's mean, and so how far its own count is trusted."""

from dataclasses import replace

import numpy as np

from regionwise.core.arrays import BLOCK_VALUES, Array, Sparse, row_blocks, row_view, totals
from regionwise.core.parallel import each
from regionwise.denoise.counts.model import CountModel

_EXCESS_SPREAD = 0.1  # prior standard deviation of 1 / theta between genes
_THETA_RANGE = (0.1, 1000.0)
_CLUMPING = (0.0, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)


def dispersion(counts: Sparse, model: CountModel) -> Array:
    """Each gene's theta from E[y (y - 1) / mu] = mu (1 + 1 / theta), shrunk towards the median of informative genes."""

    def of(rows: slice) -> Array:
        block = row_view(counts, rows).tocoo()
        repeated = block.data > 1
        spots, genes, y = block.row[repeated] + rows.start, block.col[repeated], block.data[repeated]
        return np.bincount(genes, y * (y - 1) / model.prior_mean(spots, genes), counts.shape[1])

    pairs = sum(each(of, row_blocks(counts, max(model.factors.shape[1], 1))))
    molecules = np.maximum(totals(counts, axis=0), 1)
    excess, precision = pairs / molecules - 1, molecules**2 / counts.shape[0] / 2
    usual = max(np.median(excess[precision >= np.quantile(precision, 0.8)]), 0)
    shrunken = (precision * excess + usual / _EXCESS_SPREAD**2) / (precision + 1 / _EXCESS_SPREAD**2)
    return (1 / np.clip(shrunken, 1 / _THETA_RANGE[1], 1 / _THETA_RANGE[0])).astype(np.float32)


def overdispersion(train: Sparse, test: Sparse, model: CountModel) -> float:
    """The value at which a model of `train` best predicts the held-out molecules.

    It is near zero for spots. Single cells hold many molecules of a gene or none, whatever their neighbours hold.
    """
    rows = np.arange(0, train.shape[0], 1 + np.prod(train.shape) // BLOCK_VALUES)
    model, train, held = model.at(rows), train[rows], test[rows].tocoo()
    best, highest = 0.0, -np.inf
    for candidate in _CLUMPING:
        cpm = replace(model, overdispersion=candidate).cpm(train)
        likelihood = held.data @ np.log(cpm[held.row, held.col] / totals(cpm, axis=1)[held.row])
        if likelihood <= highest:
            break
        best, highest = candidate, likelihood
    return best
