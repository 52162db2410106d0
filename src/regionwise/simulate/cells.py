"""Tissue of single cells, whose regions are different mixtures of the same cell types."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from regionwise.core.arrays import Array, Sparse, blocks
from regionwise.simulate.slides import Programmes, draw_counts, gene_programmes, region_weights

_PITCH = 12.0  # micrometres
_EVENNESS = 1.0  # of the Dirichlet distribution that a region's mixture is drawn from


@dataclass(frozen=True)
class SimulatedCells:
    counts: Sparse
    coordinates: Array  # micrometres
    labels: Array
    types: Array
    programmes: Programmes  # of the types


def simulate_cells(
    n_cells: int, *, n_regions: int = 6, n_types: int = 8, n_genes: int = 300, depth: float = 100, seed: int = 0
) -> SimulatedCells:
    """Every type occurs in every region, and has the same expression there."""
    rng = np.random.default_rng(seed)
    coordinates = rng.uniform(0, _PITCH * np.sqrt(n_cells), (n_cells, 2))
    labels = region_weights(coordinates, n_regions, rng).argmax(axis=1)
    mixtures = rng.dirichlet(np.full(n_types, _EVENNESS), n_regions)
    types = (rng.random((n_cells, 1)) > mixtures.cumsum(axis=1)[labels, :-1]).sum(axis=1)
    programmes = gene_programmes(n_genes, n_types, rng, fold_change=8, marker_share=0.08)
    depths, members = depth * rng.lognormal(-0.08, 0.4, n_cells), np.eye(n_types)
    parts = [draw_counts(members[types[rows]], programmes.shares, depths[rows], rng) for rows in blocks(n_cells, 50)]
    return SimulatedCells(sparse.vstack(parts, format="csr"), coordinates, labels, types, programmes)
