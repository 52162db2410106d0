"""The fitted count model: small enough to store for any slide, and able to give any gene's denoised values."""

from dataclasses import dataclass

import numba
import numpy as np

from regionwise.arrays import Array, Sparse, blocks, totals
from regionwise.prepare.counts import MILLION

FLOOR = 0.1  # of a gene's slide-wide share


@dataclass
class CountModel:
    """A count is negative binomial, with mean depth * share * max(1 + factors . loadings, 0.1)."""

    depth: Array
    factors: Array  # spots x rank
    shares: Array
    loadings: Array  # genes x rank; zero for a gene with no detectable pattern
    theta: Array
    patterned: Array  # the genes whose estimates follow each spot's depth and scale
    row_scale: Array  # makes those genes fill what the others leave of a million
    mean_depth: float

    @classmethod
    def of(cls, depth: Array, factors: Array, shares: Array, loadings: Array) -> "CountModel":
        patterned = np.array(loadings.any(axis=1))
        # They must hold half of the molecules to absorb the scaling. The most abundant others make up any lack.
        order = np.lexsort((-shares, ~patterned))
        patterned[order[: np.searchsorted(np.cumsum(shares[order]), shares.sum() / 2) + 1]] = True
        factors, loadings = (np.ascontiguousarray(part, np.float32) for part in (factors, loadings))
        return cls(
            depth, factors, shares, loadings, np.ones_like(shares), patterned, np.ones_like(depth), float(depth.mean())
        )

    def prior_mean(self, spots: Array, genes: Array) -> Array:
        """The expected counts at pairs of a spot and a gene, before their own counts are seen."""
        relative = np.maximum(1 + _paired_products(self.factors, self.loadings, spots, genes), FLOOR)
        return self.depth[spots] * self.shares[genes] * relative

    def cpm(self, counts: Sparse, genes: Array | None = None) -> Array:
        """Posterior means for the chosen genes, or all."""
        chosen = slice(None) if genes is None else genes
        counts = counts if genes is None else counts[:, genes]
        values = np.empty(counts.shape, np.float32)
        for rows in blocks(*counts.shape):
            self._posterior(counts, rows, chosen, values[rows])
        return values

    def normalise(self, counts: Sparse) -> None:
        """Set `row_scale`. A row sums to a million, or less where the depth includes genes that were left out."""
        row_totals = MILLION * totals(counts, axis=1) / self.depth
        row_totals[row_totals == 0] = MILLION * self.shares.sum()
        self.row_scale = np.ones(len(self.depth), np.float32)
        sides = np.column_stack([self.patterned, ~self.patterned]).astype(np.float32)
        for rows in blocks(*counts.shape):
            block = np.empty((rows.stop - rows.start, counts.shape[1]), np.float32)
            scaled, fixed = (self._posterior(counts, rows, slice(None), block) @ sides).T
            self.row_scale[rows] = np.maximum(row_totals[rows] - fixed, 0) / np.maximum(scaled, 1e-12)

    def _posterior(self, counts: Sparse, rows: slice, genes: Array | slice, out: Array) -> Array:
        loadings, shares, theta = self.loadings[genes], self.shares[genes], self.theta[genes]
        np.matmul(self.factors[rows], loadings.T, out=out)
        per_spot = self.depth[rows], self.row_scale[rows], counts.indptr[rows.start :]
        _update(out, *per_spot, counts.indices, counts.data, shares, theta, self.patterned[genes], self.mean_depth)
        return out


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _update(
    out: Array,
    depth: Array,
    row_scale: Array,
    starts: Array,
    columns: Array,
    counts: Array,
    shares: Array,
    theta: Array,
    patterned: Array,
    mean_depth: float,
) -> None:
    """Turn factor products into CPM: rate * (theta + y) / (theta + depth * rate).

    A gene without a pattern is treated as if every spot had the mean depth. Its zeros then all get one value,
    where otherwise they would fall with depth, and so correlate with every other such gene's.
    """
    one, floor, million, usual = np.float32(1), np.float32(FLOOR), np.float32(MILLION), np.float32(mean_depth)
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            rate = shares[j] * max(one + out[i, j], floor)
            exposure, scale = (depth[i], row_scale[i]) if patterned[j] else (usual, one)
            out[i, j] = million * scale * rate * theta[j] / (theta[j] + exposure * rate)
        for k in range(starts[i], starts[i + 1]):
            j = columns[k]
            out[i, j] *= one + counts[k] * (one if patterned[j] else usual / depth[i]) / theta[j]


@numba.njit(cache=True, fastmath=True)
def _paired_products(left: Array, right: Array, rows: Array, columns: Array) -> Array:
    products = np.zeros(len(rows), np.float32)
    for n in range(len(rows)):
        total = np.float32(0)
        for k in range(left.shape[1]):
            total += left[rows[n], k] * right[columns[n], k]
        products[n] = total
    return products
