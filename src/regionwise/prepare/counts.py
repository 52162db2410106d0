"""Quality control and normalisation of transcript counts."""

import re
from collections.abc import Iterable

import numpy as np
from scipy import special, stats

from regionwise.core.arrays import Array, Sparse, scale_rows, totals

MILLION = 1e6
SHALLOW = 30  # counts
_OUTLIER_DEVIATIONS = 4
_MITOCHONDRIAL = re.compile(r"mt[-.:]", re.IGNORECASE)  # R turns MT-CO3 into MT.CO3
# Ribosomal RNA, and the mouse genes that overlap its repeats, which reads of it are counted for.
_RIBOSOMAL = re.compile(
    r"RNA?(5[-._]?8|5|18|28|45)S|(mt[-.:])?RNR\d|5(_8)?S_rRNA|Gm42418$|Gm26917$|AY036118$|CT010467", re.IGNORECASE
)
# The grids on which expected logarithms are tabulated.
_DEPTHS, _MEANS, _COUNTS = 16, np.geomspace(1e-4, 100, 100), np.arange(200)[:, None]
_POISSON = np.exp(_COUNTS * np.log(_MEANS) - _MEANS - special.gammaln(_COUNTS + 1))


def is_mitochondrial(symbols: Iterable[str]) -> Array:
    return np.array([bool(_MITOCHONDRIAL.match(symbol)) for symbol in symbols], dtype=bool)


def is_ribosomal(symbols: Iterable[str]) -> Array:
    return np.array([bool(_RIBOSOMAL.match(symbol)) for symbol in symbols], dtype=bool)


def automatic_min_counts(depth: Array) -> float:
    """A spot is too shallow if it is an outlier on the log scale and also has under a tenth of the median."""
    logs = np.log(depth[depth > 0])
    if not logs.size or np.median(logs) < np.log(SHALLOW):  # so few counts say nothing of quality
        return 1.0
    margin = max(_OUTLIER_DEVIATIONS * stats.median_abs_deviation(logs, scale="normal"), np.log(10))
    return float(max(1.0, np.ceil(np.exp(np.median(logs) - margin))))


def automatic_max_mito(fractions: Array) -> float:
    """A spot is too mitochondrial if it is an outlier and also more than half mitochondrial."""
    if not fractions.size:
        return 1.0
    spread = stats.median_abs_deviation(fractions, scale="normal")
    return float(np.clip(np.median(fractions) + _OUTLIER_DEVIATIONS * spread, 0.5, 1.0))


def automatic_min_spots(n_spots: int) -> int:
    """Ten spots, or one in twenty on a small slide."""
    return int(np.clip(n_spots // 20, 1, 10))


def counts_per_million(counts: Sparse, depth: Array | None = None) -> Sparse:
    depth = totals(counts, axis=1) if depth is None else depth
    return scale_rows(counts, MILLION / np.where(depth > 0, depth, 1))


def log_normalise(counts: Sparse, target: float) -> Sparse:
    """log(1 + count), with every spot scaled to `target` counts."""
    scaled = scale_rows(counts, target / np.maximum(totals(counts, axis=1), 1))
    np.log1p(scaled.data, out=scaled.data)
    return scaled


class DepthBias:
    """The log of a small count falls short of the log of its mean. Left in, depth would pass for expression."""

    def __init__(self, shares: Array, depth: Array) -> None:
        """For log(1 + count), with every location scaled to the median depth."""
        self._depths = np.geomspace(depth.min(), depth.max() + 1, _DEPTHS)
        self._logs = np.array([expected_log(at * shares, np.median(depth) / at) for at in self._depths], np.float32)

    def at(self, depth: Array) -> Array:
        """Locations x genes: what depth alone would give."""
        places = np.interp(np.log(depth), np.log(self._depths), np.arange(_DEPTHS))
        return np.maximum(1 - np.abs(places[:, None] - np.arange(_DEPTHS)), 0).astype(np.float32) @ self._logs


def expected_log(means: Array, factor: float) -> Array:
    """E log(1 + factor x count), for Poisson counts."""
    per_mean = np.log1p(factor * _COUNTS[:, 0]) @ _POISSON / _MEANS
    large = np.log1p(factor * means) - factor**2 * means / (2 * (1 + factor * means) ** 2)
    return np.where(means < _MEANS[-1], means * np.interp(means, _MEANS, per_mean), large)
