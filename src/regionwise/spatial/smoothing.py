"""Laplacian smoothing on the neighbour graph, with its strength chosen from the data."""

import numpy as np
from scipy import sparse

from regionwise.core.arrays import Array, Sparse, blocks, product, row_view
from regionwise.core.parallel import each

STRENGTHS = 2.0 ** np.arange(-5, 5)
_ACCURACY = 1e-3
_PROBES, _PROBED = (2, 64), 200_000  # random vectors for a trace, and the values in all of them that make it steady
_IN_CACHE = 32  # blocks this many times smaller than usual


def laplacian(graph: Sparse, mean_degree: float | None = None) -> Sparse:
    """Scaled as if locations had 6 neighbours, so that a strength means the same on every lattice."""
    degrees = np.ravel(graph.sum(axis=1))
    return ((sparse.diags(degrees) - graph) * (6 / max(mean_degree or degrees.mean(), 1))).astype(np.float32).tocsr()


def smooth(roughness: Sparse, values: Array, strength: float) -> Array:
    """Solve (I + strength L) Z = values by Chebyshev iteration: a fixed, small number of sparse products."""
    solution, step = values.astype(np.float32, order="C"), np.float32(strength)
    top = 1 + 2 * strength * float(roughness.diagonal().max(initial=0))  # the eigenvalues lie in [1, top]
    if top == 1:
        return solution
    roughness, centre, radius = sparse.csr_matrix(roughness), (top + 1) / 2, (top - 1) / 2
    residual = -step * product(roughness, solution)
    update, following, weight = residual / centre, np.empty_like(solution), radius / centre
    # Threads share the rows, in blocks that stay in the processor's cache through a whole step.
    parts = [(rows, row_view(roughness, rows)) for rows in blocks(len(solution), _IN_CACHE * solution[:1].size)]

    def advance(part: tuple[slice, Sparse]) -> None:
        rows, own = part
        solution[rows] += update[rows]
        residual[rows] -= update[rows] + step * (own @ update)
        following[rows] = weight * previous * update[rows] + 2 * weight / radius * residual[rows]

    for _ in range(int(np.ceil(np.sqrt(top) / 2 * np.log(2 / _ACCURACY)))):
        previous, weight = weight, 1 / (2 * centre / radius - weight)
        each(advance, parts)
        update, following = following, update
    return solution


def cross_validated_strength(roughness: Sparse, values: Array, seed: int) -> float:
    """Raise the strength while it predicts a left-out location better, by generalised cross-validation."""
    n_probes = np.clip(_PROBED // len(values), *_PROBES)
    probes = np.random.default_rng(seed).choice([-1.0, 1.0], (len(values), n_probes))
    errors: list[float] = []
    for strength in map(float, STRENGTHS):
        smoothed = smooth(roughness, np.hstack([values, probes]), strength)
        leverage = np.mean(smoothed[:, -n_probes:] * probes)  # Hutchinson's estimate of the trace
        errors.append(np.sum((values - smoothed[:, :-n_probes]) ** 2) / max(1 - leverage, 1e-6) ** 2)
        if len(errors) > 1 and errors[-1] >= errors[-2]:
            return strength / 2 * (2 ** _vertex(*errors[-3:]) if len(errors) > 2 else 1)
    return float(STRENGTHS[-1])


def _vertex(before: float, least: float, after: float) -> float:
    """Of the parabola through three errors, in steps from the middle one. So the strength never jumps."""
    return (before - after) / (2 * (before - 2 * least + after))
