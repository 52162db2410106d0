"""A test for a difference between parts that allows for spatial correlation."""

import numpy as np
from scipy import sparse, special

from regionwise.annotate.moderated import variance_prior
from regionwise.core.arrays import Array, Matrix, columns_of, dense, totals
from regionwise.regions.domains.parameters import Parameters
from regionwise.regions.domains.subgraph import Subgraph, within_groups


def difference_p(tissue: Subgraph, rows: Array, labels: Array, features: slice = slice(None)) -> Array:
    """For each feature, that the labels of these rows make no difference to it; NaN where that cannot be tested.

    Neighbours are not independent replicates. So the variance between the parts is held against the variance along
    placebo contrasts that are at least as smooth, as in Müller and Watson (2022, Econometrica 90, 2901).
    """
    root = np.sqrt(tissue.depth[rows])[:, None]
    samples, parts = (_indicators(own) for own in (tissue.samples[rows], labels))
    trends = _polynomials(within_groups(tissue.coordinates[rows], tissue.samples[rows]), tissue.parameters)
    means, between, *by_degree = _in_turn(root * samples, root * parts, *(root * trend for trend in trends))
    placebo, smoothest = np.hstack(by_degree), np.hstack(by_degree[:-1])
    values = columns_of(tissue.values[rows], features)
    p_values = np.full(values.shape[1], np.nan)
    if not between.shape[1] or (degrees := len(rows) - means.shape[1] - between.shape[1]) <= 0:
        return p_values

    # A gene must have molecules enough for each part's mean to be about normal.
    smallest = (root**2 * parts).sum(axis=0).min() / (root**2).sum()
    least_sum = tissue.parameters.few_molecules / smallest
    tested, values, floor = tissue.modality.homoscedastic(values, tissue.depth[rows], least_sum)
    of_means, of_parts, of_placebo = (_squared_effects(values, basis) for basis in (means, between, placebo))
    squares = totals(sparse.csr_matrix(values).power(2) if sparse.issparse(values) else values**2, axis=0)
    noise = np.maximum(
        (squares - of_means - of_parts) / degrees, floor + np.finfo(np.float32).resolution * squares / len(rows)
    )
    if not (varies := noise > 0).any():
        return p_values

    inflation = np.ones(varies.sum())
    if n_placebo := placebo.shape[1]:
        own = (of_placebo / n_placebo)[varies] / noise[varies]
        if smoothest.size:  # the last degree adds precision, but is rougher than a part can be
            level = (_squared_effects(values, smoothest) / smoothest.shape[1])[varies] / noise[varies]
            own *= max(level.mean() / (own.mean() or 1), 1)
        prior, prior_degrees = variance_prior(own, n_placebo, np.log(squares[varies]))
        inflation = np.maximum(prior + (own - prior) * n_placebo / (n_placebo + prior_degrees), 1)
        degrees = min(degrees, n_placebo + prior_degrees)
    ratio = of_parts[varies] / between.shape[1] / noise[varies] / inflation
    p_values[tested[varies]] = special.fdtrc(between.shape[1], degrees, ratio)
    return p_values


def _indicators(groups: Array) -> Array:
    return groups[:, None] == np.unique(groups)


def _polynomials(xy: Array, given: Parameters) -> list[Array]:
    """The terms of each degree."""
    x, y = (xy / (xy.std() or 1)).T
    degrees = range(1, given.placebo_degree + 1)
    return [np.column_stack([x**i * y ** (degree - i) for i in range(degree + 1)]) for degree in degrees]


def _in_turn(*designs: Array) -> list[Array]:
    """An orthonormal basis of what each design adds to those before it."""
    bases: list[Array] = []
    for design in designs:
        size = np.linalg.norm(design)
        for basis in bases:
            design = design - basis @ (basis.T @ design)
        vectors, lengths, _ = np.linalg.svd(design, full_matrices=False)
        bases.append(vectors[:, lengths > np.finfo(np.float32).resolution * size])
    return bases


def _squared_effects(values: Matrix, basis: Array) -> Array:
    return (dense(values.T @ basis) ** 2).sum(axis=1)
