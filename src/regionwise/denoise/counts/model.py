"""The fitted count model: small enough to store for any slide, and able to give any gene's denoised values."""

from dataclasses import dataclass, replace

import numba
import numpy as np

from regionwise.arrays import Array, Sparse, blocks, totals
from regionwise.prepare.counts import MILLION

FLOOR = 0.1  # of a gene's slide-wide share


@dataclass
class CountModel:
    """A count's mean m is depth * share * gain * max(1 + factors . loadings, 0.1).

    The spot's true value varies about it, with the variance m^2 / theta + clumping * m.
    """

    depth: Array
    region: Array
    factors: Array  # spots x rank
    shares: Array
    loadings: Array  # genes x rank; zero for a gene with no detectable pattern
    theta: Array
    patterned: Array  # the genes whose estimates follow each spot's depth and scale
    row_scale: Array  # makes those genes fill what the others leave of a million
    mean_depth: float
    gains: Array  # genes x regions; under 1 where a region lacks the gene
    clumping: float = 0.0

    @classmethod
    def of(cls, depth: Array, region: Array, factors: Array, shares: Array, loadings: Array) -> "CountModel":
        patterned = np.array(loadings.any(axis=1))
        # They must hold half of the molecules to absorb the scaling. The most abundant others make up any lack.
        order = np.lexsort((-shares, ~patterned))
        patterned[order[: np.searchsorted(np.cumsum(shares[order]), shares.sum() / 2) + 1]] = True
        factors, loadings = (np.ascontiguousarray(part, np.float32) for part in (factors, loadings))
        theta, scale = np.ones_like(shares), np.ones_like(depth)
        gains = np.ones((len(shares), region.max() + 1), np.float32)
        return cls(depth, region, factors, shares, loadings, theta, patterned, scale, float(depth.mean()), gains)

    def at(self, spots: Array) -> "CountModel":
        return replace(
            self, **{name: getattr(self, name)[spots] for name in ("depth", "region", "factors", "row_scale")}
        )

    def relative(self) -> Array:
        """Spots x genes: what the factors make of each gene's share."""
        return np.maximum(1 + self.factors @ self.loadings.T, FLOOR)

    def prior_mean(self, spots: Array, genes: Array) -> Array:
        """The expected counts at pairs of a spot and a gene, by the factors alone."""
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
        np.matmul(self.factors[rows], self.loadings[genes].T, out=out)
        per_spot = self.depth[rows], self.region[rows], self.row_scale[rows], counts.indptr[rows.start :]
        shares = np.ascontiguousarray(self.gains[genes].T * self.shares[genes], np.float32)
        per_gene = shares, self.theta[genes], self.patterned[genes]
        _update(out, *per_spot, counts.indices, counts.data, *per_gene, self.mean_depth, self.clumping)
        return out


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _update(
    out: Array,
    depth: Array,
    region: Array,
    row_scale: Array,
    starts: Array,
    columns: Array,
    counts: Array,
    shares: Array,
    theta: Array,
    patterned: Array,
    mean_depth: float,
    clumping: float,
) -> None:
    """Turn factor products into CPM: (rate + v * count / depth) / (1 + v), with v = depth * rate / theta + clumping.

    A gene without a pattern is treated as if every spot had the mean depth. Its zeros then all get one value,
    where otherwise they would fall with depth, and so correlate with every other such gene's.
    """
    one, floor, million, usual = np.float32(1), np.float32(FLOOR), np.float32(MILLION), np.float32(mean_depth)
    extra, measured = np.float32(clumping), np.zeros(out.shape[1], np.float32)
    for i in range(out.shape[0]):
        for k in range(starts[i], starts[i + 1]):
            measured[columns[k]] = counts[k] / depth[i]
        own_shares, own_depth, own_scale = shares[region[i]], depth[i], row_scale[i]
        for j in range(out.shape[1]):
            rate = own_shares[j] * max(one + out[i, j], floor)
            exposure, scale = (own_depth, own_scale) if patterned[j] else (usual, one)
            trust = exposure * rate / theta[j] + extra
            out[i, j] = million * scale * (rate + trust * measured[j]) / (one + trust)
        measured[:] = 0


@numba.njit(cache=True, fastmath=True)
def _paired_products(left: Array, right: Array, rows: Array, columns: Array) -> Array:
    products = np.zeros(len(rows), np.float32)
    for n in range(len(rows)):
        total = np.float32(0)
        for k in range(left.shape[1]):
            total += left[rows[n], k] * right[columns[n], k]
        products[n] = total
    return products
