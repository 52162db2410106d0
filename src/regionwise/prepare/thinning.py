"""Splitting the molecules of a count matrix at random."""

import numpy as np

from regionwise.core.arrays import Array, Sparse, blocks, row_view, stacked, with_data
from regionwise.core.parallel import each

_BLOCKS = 2  # of values, for each stream of random numbers


def thin(counts: Sparse, keep: float, rng: np.random.Generator) -> tuple[Sparse, Sparse]:
    """Send each molecule to the first matrix with probability `keep`, and otherwise to the second."""

    def split(part: tuple[slice, np.random.Generator]) -> tuple[Sparse, Sparse]:
        block = row_view(counts, part[0])
        kept = part[1].binomial(block.data.astype(np.int64), keep).astype(np.float32)
        return without_zeros(block, kept), without_zeros(block, block.data - kept)

    parts = list(blocks(counts.shape[0], counts.nnz // (_BLOCKS * counts.shape[0])))
    first, second = zip(*each(split, zip(parts, [rng, *rng.spawn(len(parts) - 1)], strict=True)), strict=True)
    return stacked(list(first)), stacked(list(second))


def without_zeros(pattern: Sparse, data: Array) -> Sparse:
    matrix = with_data(pattern, data).copy()
    matrix.eliminate_zeros()
    return matrix
