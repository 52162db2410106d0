"""Whether a gene that a sample's table does not list had no count there, or was not measured under that name."""

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array, Sparse, detections

_SINGLETONS = 0.01  # of a table's genes: with as many seen in one spot only, nobody has filtered it
_UNLISTED = 0.01  # of the molecules; more in genes that a table lacks, and it follows another annotation
_COMMON = (
    100  # molecules. A tissue seldom lacks a gene of which all others have so many, and people do delete such genes
)
_LIKE = 0.25  # of a gene's expected molecules, for another to pass for it


def lists_what_was_seen(counts: Sparse) -> bool:
    """Some tables leave out the genes with no count, and no others."""
    seen = detections(counts)
    return bool(np.mean(seen == 1) > max(np.mean(seen == 0), _SINGLETONS))


def certain_zeros(sums: Array, is_whole: Array, is_known: Array) -> Array:
    """Samples x genes, as `sums` is, which holds NaN where a table does not list a gene.

    `is_whole` marks the tables that list what was seen, and `is_known` the genes whose other names are known.
    """
    listed, depth = ~np.isnan(sums), np.nansum(sums, axis=1, keepdims=True)
    shares, molecules = sums / depth, np.nansum(sums, axis=0)
    is_whole = is_whole & (~listed @ molecules < _UNLISTED * molecules.sum())
    certain = ~listed & is_whole[:, None] & (np.nanmin(shares, axis=0) * depth < _COMMON)

    # Two genes that no table lists together may be one under two names. Tables list genes in few combinations.
    kinds, kind = np.unique(np.vstack([listed, is_known]), axis=1, return_inverse=True)
    may_be_same = ~(kinds.T @ kinds)
    largest = pd.DataFrame(sums.T).groupby(kind).max().fillna(0).to_numpy().T
    rival = np.array([(may_be_same * own).max(axis=1) for own in largest])[:, kind]
    return certain & (rival <= np.maximum(_LIKE * np.nanmean(shares, axis=0) * depth, 1))
