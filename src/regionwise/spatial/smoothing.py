"""Laplacian smoothing on the neighbour graph, with its strength chosen from the data."""

import numpy as np
from scipy import sparse

from regionwise.arrays import Array, Sparse
from regionwise.parallel import each, threads

STRENGTHS = 2.0 ** np.arange(-5, 5)
_ACCURACY = 1e-3
_PROBES = 8
_WORTH_THREADS = 50_000  # values


def laplacian(graph: Sparse, mean_degree: float | None = None) -> Sparse:
    """Scaled as if locations had 6 neighbours, so that a strength means the same on every lattice."""
    degrees = np.ravel(graph.sum(axis=1))
    return ((sparse.diags(degrees) - graph) * (6 / max(mean_degree or degrees.mean(), 1))).astype(np.float32).tocsr()


def smooth(roughness: Sparse, values: Array, strength: float) -> Array:
    """Solve (I + strength L) Z = values by Chebyshev iteration: a fixed, small number of sparse products."""
    n_parts = min(threads(), values.shape[-1]) if values.ndim == 2 and values.size > _WORTH_THREADS else 1
    if n_parts == 1:
        return _solve(roughness, values, strength)
    return np.hstack(each(lambda part: _solve(roughness, part, strength), np.array_split(values, n_parts, axis=1)))


def _solve(roughness: Sparse, values: Array, strength: float) -> Array:
    solution, step = values.astype(np.float32, order="C"), np.float32(strength)
    top = 1 + 2 * strength * float(roughness.diagonal().max(initial=0))  # the eigenvalues lie in [1, top]
    if top == 1:
        return solution
    centre, radius = (top + 1) / 2, (top - 1) / 2
    residual = -step * (roughness @ solution)
    update, weight = residual / centre, radius / centre
    for _ in range(int(np.ceil(np.sqrt(top) / 2 * np.log(2 / _ACCURACY)))):
        solution += update
        residual -= update + step * (roughness @ update)
        previous, weight = weight, 1 / (2 * centre / radius - weight)
        update = weight * previous * update + 2 * weight / radius * residual
    return solution


def cross_validated_strength(roughness: Sparse, values: Array, seed: int) -> float:
    """Raise the strength while it predicts a left-out location better, by generalised cross-validation."""
    probes = np.random.default_rng(seed).choice([-1.0, 1.0], (len(values), _PROBES))
    best, lowest = float(STRENGTHS[0]), np.inf
    for strength in map(float, STRENGTHS):
        smoothed = smooth(roughness, np.hstack([values, probes]), strength)
        leverage = np.mean(smoothed[:, -_PROBES:] * probes)  # Hutchinson's estimate of the trace
        error = np.sum((values - smoothed[:, :-_PROBES]) ** 2) / max(1 - leverage, 1e-6) ** 2
        if error >= lowest:
            break
        best, lowest = strength, error
    return best
