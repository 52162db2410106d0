"""Spatial transcriptomics slides with known regions: overdispersed counts, uneven depth and mixed borders."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special
from scipy.spatial.distance import cdist

from regionwise.core.arrays import Array, Sparse, blocks


@dataclass(frozen=True)
class Programmes:
    shares: Array  # regions x genes; each row sums to 1
    marks: Array  # for each gene, the region that raises it, or -1


@dataclass(frozen=True)
class SimulatedSlide:
    counts: Sparse
    coordinates: Array
    labels: Array
    weights: Array  # spots x regions: each region's share of a spot's molecules
    programmes: Programmes


def hexagonal_lattice(rows: int, columns: int) -> Array:
    """Coordinates with neighbours 1 apart, row by row."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.column_stack([column + row % 2 / 2, row * 3**0.5 / 2])


def square_lattice(rows: int, columns: int) -> Array:
    return np.column_stack(np.divmod(np.arange(rows * columns), columns)[::-1]).astype(np.float64)


def region_weights(coordinates: Array, n_regions: int, rng: np.random.Generator, border: float = 0.3) -> Array:
    """Wavy Voronoi cells that blend into each other over about `border` units."""
    extent = np.ptp(coordinates, axis=0).max()
    waves = np.sin(coordinates[:, ::-1] / extent * rng.uniform(6, 12, 2) + rng.uniform(0, 2 * np.pi, 2))
    warped = coordinates + 0.05 * extent * waves
    probes = warped[rng.choice(len(warped), min(len(warped), 2000), replace=False)]
    centres = probes[:n_regions]
    for _ in range(2):  # two of Lloyd's steps leave the regions unequal, but none tiny
        nearest = cdist(probes, centres).argmin(axis=1)
        centres = np.array([probes[nearest == region].mean(axis=0) for region in range(n_regions)])
    return special.softmax(-cdist(warped, centres) / border, axis=1)


def gene_programmes(
    n_genes: int,
    n_regions: int,
    rng: np.random.Generator,
    fold_change: float = 3.0,
    marker_share: float = 0.05,
) -> Programmes:
    """Log-normal abundances. Each region raises its own `marker_share` of the genes about `fold_change` times."""
    marks = np.full(n_genes, -1)
    per_region = min(max(1, round(marker_share * n_genes)), n_genes // n_regions)
    marks[rng.choice(n_genes, per_region * n_regions, replace=False)] = np.arange(n_regions).repeat(per_region)
    raised = fold_change ** rng.uniform(0.6, 1.4, n_genes)
    shares = rng.lognormal(0, 1.3, n_genes) * np.where(marks == np.arange(n_regions)[:, None], raised, 1)
    return Programmes(shares / shares.sum(axis=1, keepdims=True), marks)


def draw_counts(weights: Array, shares: Array, depth: Array, rng: np.random.Generator, theta: float = 10.0) -> Sparse:
    """Negative binomial counts with mean depth * (weights @ shares), at a cost that follows the molecules.

    Such a count is a Poisson number of bursts, at the rate theta log(1 + mu / theta), with logarithmic sizes.
    The bursts are thinned from Poisson molecules, whose rate mu is never lower.
    """
    parts = []
    for block in blocks(len(depth), int(depth.mean()) + 1):
        molecules = rng.poisson(weights[block] * depth[block, None])
        spot = np.concatenate([np.arange(len(molecules)).repeat(column) for column in molecules.T])
        drawn = [rng.multinomial(n, p) for n, p in zip(molecules.sum(axis=0), shares, strict=True)]
        gene = np.concatenate([rng.permutation(np.arange(len(n)).repeat(n)) for n in drawn])
        mean = depth[block][spot] * sum(w[spot] * p[gene] for w, p in zip(weights[block].T, shares, strict=True))
        burst = rng.random(len(mean)) * mean < theta * np.log1p(mean / theta)
        sizes = rng.logseries((mean / (mean + theta))[burst]).astype(np.float32)
        parts.append(sparse.csr_matrix((sizes, (spot[burst], gene[burst])), shape=(len(molecules), shares.shape[1])))
    return sparse.vstack(parts, format="csr")


def uneven_depth(coordinates: Array, median: float, rng: np.random.Generator) -> Array:
    """A smooth trend across the slide, times noise for each spot."""
    along = coordinates @ rng.normal(size=2)
    trend = np.sin(2 * np.pi * (along - along.min()) / max(np.ptp(along), 1e-9))
    return median * np.exp(0.3 * trend + rng.normal(0, 0.3, len(coordinates)))


def simulate_slide(
    coordinates: Array,
    *,
    n_regions: int = 4,
    n_genes: int = 800,
    depth: float = 3000,
    programmes: Programmes | None = None,
    seed: int = 0,
) -> SimulatedSlide:
    """Pass the same `programmes` to simulate several slides of one tissue."""
    rng = np.random.default_rng(seed)
    programmes = programmes or gene_programmes(n_genes, n_regions, rng)
    weights = region_weights(coordinates, len(programmes.shares), rng)
    counts = draw_counts(weights, programmes.shares, uneven_depth(coordinates, depth, rng), rng)
    return SimulatedSlide(counts, coordinates, weights.argmax(axis=1), weights, programmes)
