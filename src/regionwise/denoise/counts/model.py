"""The fitted count model: small enough to store for any slide, and able to give any gene's denoised values."""

from dataclasses import dataclass, replace

import numpy as np

from regionwise.core.arrays import Array, Sparse, blocks, row_view, totals
from regionwise.core.parallel import each
from regionwise.prepare.counts import MILLION

_IN_CACHE = 16  # blocks this many times smaller than usual stay in the processor's cache
FLOOR = 0.1  # of a gene's slide-wide share


@dataclass
class CountModel:
    """A count's mean m is depth * share * gain * max(1 + factors . loadings, 0.1).

    The spot's true value varies about it, with the variance m^2 / theta + overdispersion * m.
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
    scale_factors: Array  # genes x regions; under 1 where a region lacks the gene
    overdispersion: float = 0.0
    tile: Array | None = None  # each spot's row of `factors`, where bins were summed for the fit

    @classmethod
    def of(cls, depth: Array, region: Array, factors: Array, shares: Array, loadings: Array) -> "CountModel":
        patterned = np.array(loadings.any(axis=1))
        # They must hold half of the molecules to absorb the scaling. The most abundant others make up any lack.
        order = np.lexsort((-shares, ~patterned))
        patterned[order[: np.searchsorted(np.cumsum(shares[order]), shares.sum() / 2) + 1]] = True
        factors, loadings = (np.ascontiguousarray(part, np.float32) for part in (factors, loadings))
        theta, scale = np.ones_like(shares), np.ones_like(depth)
        scale_factors = np.ones((len(shares), region.max() + 1), np.float32)
        return cls(
            depth, region, factors, shares, loadings, theta, patterned, scale, float(depth.mean()), scale_factors
        )

    def at(self, spots: Array) -> "CountModel":
        return replace(
            self, **{name: getattr(self, name)[spots] for name in ("depth", "region", "factors", "row_scale")}
        )

    def relative(self) -> Array:
        """Spots x genes: what the factors make of each gene's share."""
        return np.maximum(1 + self.factors @ self.loadings.T, FLOOR)

    def prior_mean(self, spots: Array, genes: Array) -> Array:
        """The expected counts at pairs of a spot and a gene, by the factors alone."""
        relative = np.maximum(1 + np.einsum("ij,ij->i", self.factors[spots], self.loadings[genes]), FLOOR)
        return self.depth[spots] * self.shares[genes] * relative

    def cpm(self, counts: Sparse, genes: Array | None = None) -> Array:
        """Posterior means for the chosen genes, or all."""
        chosen = slice(None) if genes is None else genes
        counts = counts if genes is None else counts[:, genes]
        values = np.empty(counts.shape, np.float32)
        parts = blocks(counts.shape[0], _IN_CACHE * counts.shape[1])
        each(lambda rows: self._posterior(counts, rows, chosen, values[rows]), parts)
        return values

    def normalise(self, counts: Sparse) -> None:
        """Set `row_scale`. A row sums to a million, or less where the depth includes genes that were left out."""
        row_totals = MILLION * totals(counts, axis=1) / self.depth
        row_totals[row_totals == 0] = MILLION * self.shares.sum()
        self.row_scale = np.ones(len(self.depth), np.float32)
        sides = np.column_stack([self.patterned, ~self.patterned]).astype(np.float32)

        def scale(part: slice) -> None:
            for within in blocks(part.stop - part.start, _IN_CACHE * counts.shape[1]):
                rows = slice(part.start + within.start, part.start + within.stop)
                block = np.empty((rows.stop - rows.start, counts.shape[1]), np.float32)
                scaled, fixed = (self._posterior(counts, rows, slice(None), block) @ sides).T
                self.row_scale[rows] = np.maximum(row_totals[rows] - fixed, 0) / np.maximum(scaled, 1e-12)

        each(scale, blocks(*counts.shape), "scaling the denoised values")

    def for_bins(self, tile: Array, depth: Array) -> "CountModel":
        """A model of tiles, handed down to their bins. Each bin then sums to about a million, not exactly."""
        depth = np.maximum(depth, 1).astype(np.float32)
        per_bin = {"depth": depth, "region": self.region[tile], "row_scale": self.row_scale[tile], "tile": tile}
        return replace(self, mean_depth=float(depth.mean()), overdispersion=0.0, **per_bin)

    def _posterior(self, counts: Sparse, rows: slice, genes: Array | slice, out: Array) -> Array:
        """CPM as (rate + v * count / depth) / (1 + v), with v = depth * rate / theta + overdispersion.

        A gene without a pattern is treated as if every spot had the mean depth. Its zeros then all get one value,
        where otherwise they would fall with depth, and so correlate with every other such gene's.
        """
        patterned, depth, seen = self.patterned[genes], self.depth[rows], row_view(counts, rows).tocoo()
        sides = np.array([patterned, ~patterned], np.float32)
        rate = np.matmul(self.factors[rows if self.tile is None else self.tile[rows]], self.loadings[genes].T, out=out)
        rate += 1
        np.maximum(rate, FLOOR, out=rate)
        rate *= np.ascontiguousarray(self.scale_factors[genes].T * self.shares[genes], np.float32)[self.region[rows]]
        trust = _beside(depth, self.mean_depth) @ (sides / self.theta[genes])
        trust *= rate
        trust += np.float32(self.overdispersion)
        rate[seen.row, seen.col] += trust[seen.row, seen.col] * seen.data / depth[seen.row]
        trust += 1
        rate /= trust
        rate *= np.matmul(_beside(self.row_scale[rows], 1), sides * np.float32(MILLION), out=trust)
        return rate


def _beside(column: Array, constant: float) -> Array:
    return np.column_stack([column, np.full(len(column), constant)]).astype(np.float32)
