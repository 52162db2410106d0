"""Spatially aware, structurally adaptive clustering (Alexandrov and Kobarg 2011), as Cardinal 2 computes it."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from regionwise.core.arrays import Array, blocks
from regionwise.regions.base import Segmentation, Tissue
from regionwise.regions.kmeans import euclidean
from regionwise.regions.number import cluster_with_number
from regionwise.spatial.neighbours import find_lattice

DIMENSIONS = 10


def detect(tissue: Tissue, *, n_regions: int | None = None, seed: int = 0, radius: int = 1) -> Segmentation:
    points = fastmap(adaptive_mean(tissue.embedding, tissue.coordinates, radius), DIMENSIONS)
    return cluster_with_number(lambda n: euclidean(points, n, seed), points, n_regions)


def adaptive_mean(spectra: Array, coordinates: Array, radius: int) -> Array:
    """The mean over a square window, weighted down by distance in space and by distance between the spectra."""
    n, grid = len(spectra), coordinates / find_lattice(coordinates).spacing
    start, end = KDTree(grid).query_pairs(radius + 0.25, p=np.inf, output_type="ndarray").T
    steps = (spectra[start[part]] - spectra[end[part]] for part in blocks(len(start), 16 * spectra.shape[1]))
    gaps = np.tile(np.concatenate([np.einsum("ij,ij->i", step, step) for step in steps]), 2)
    centre, other = np.concatenate([start, end]), np.concatenate([end, start])
    largest = np.zeros(n)
    np.maximum.at(largest, centre, gaps)
    spatial = ((grid[centre] - grid[other]) ** 2).sum(axis=1) / (2 * ((2 * radius + 1) / 4) ** 2)
    # The spectral scale is half the largest gap in the window.
    weights = np.exp(-spatial - 2 * gaps / np.where(largest > 0, largest, 1)[centre])
    window = sparse.csr_matrix((weights, (centre, other)), shape=(n, n)) + sparse.identity(n, format="csr")
    return (sparse.diags(1 / np.ravel(window.sum(axis=1))) @ window).astype(spectra.dtype) @ spectra


def fastmap(points: Array, dimensions: int) -> Array:
    """Project on the line through two far-apart points, remove that direction, and repeat (Faloutsos and Lin 1995)."""
    centred = points - points.mean(axis=0)
    lengths = np.einsum("ij,ij->i", centred, centred)
    axes, scores = np.zeros((0, points.shape[1]), points.dtype), np.zeros((len(points), 0), points.dtype)
    for _ in range(min(dimensions, points.shape[1])):
        pivots = [0]
        for _ in range(3):
            pivots.append(int(np.argmax(lengths - 2 * (centred @ centred[pivots[-1]] - scores @ scores[pivots[-1]]))))
        axis = centred[pivots[-1]] - centred[pivots[-2]]
        axis -= axis @ axes.T @ axes
        axes = np.vstack([axes, axis / (np.linalg.norm(axis) or 1)])
        scores = np.column_stack([scores, centred @ axes[-1]])
        lengths -= scores[:, -1] ** 2
    return scores
