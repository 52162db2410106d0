"""Quality control and normalisation of transcript counts."""

import re
from collections.abc import Iterable

import numpy as np

from regionwise.arrays import Array, Sparse, scale_rows, totals, with_data
from regionwise.statistics import robust_deviation

MILLION = 1e6
SHALLOW = 30  # counts
_OUTLIER_DEVIATIONS = 4
_MITOCHONDRIAL = re.compile(r"mt[-.:]", re.IGNORECASE)  # R turns MT-CO3 into MT.CO3


def is_mitochondrial(symbols: Iterable[str]) -> Array:
    return np.array([bool(_MITOCHONDRIAL.match(symbol)) for symbol in symbols], dtype=bool)


def automatic_min_counts(depth: Array) -> float:
    """A spot is too shallow if it is an outlier on the log scale and also has under a tenth of the median."""
    logs = np.log(depth[depth > 0])
    if not logs.size or np.median(logs) < np.log(SHALLOW):  # so few counts say nothing of quality
        return 1.0
    margin = max(_OUTLIER_DEVIATIONS * robust_deviation(logs), np.log(10))
    return float(max(1.0, np.ceil(np.exp(np.median(logs) - margin))))


def automatic_max_mito(fractions: Array) -> float:
    """A spot is too mitochondrial if it is an outlier and also more than half mitochondrial."""
    if not fractions.size:
        return 1.0
    spread = robust_deviation(fractions)
    return float(np.clip(np.median(fractions) + _OUTLIER_DEVIATIONS * spread, 0.5, 1.0))


def automatic_min_spots(n_spots: int) -> int:
    """Ten spots, or one in twenty on a small slide."""
    return int(np.clip(n_spots // 20, 1, 10))


def counts_per_million(counts: Sparse, depth: Array | None = None) -> Sparse:
    depth = totals(counts, axis=1) if depth is None else depth
    return scale_rows(counts, MILLION / np.where(depth > 0, depth, 1))


def log2_plus_one(values: Sparse) -> Sparse:
    return with_data(values, np.log2(values.data + 1))


def log_normalise(counts: Sparse, target: float) -> Sparse:
    """log(1 + count), with every spot scaled to `target` counts."""
    scaled = scale_rows(counts, target / np.maximum(totals(counts, axis=1), 1))
    np.log1p(scaled.data, out=scaled.data)
    return scaled
