"""Prasad 2022's images: independent strips X = L Z U + shift, correlated between pixels (L) and variables (U)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from regionwise.core.arrays import Array
from regionwise.simulate.fields import correlate_pixels
from regionwise.simulate.slides import square_lattice
from regionwise.spatial.covariance import Covariance
from regionwise.studies.msi import distributions
from regionwise.studies.msi.scenarios import DISTRIBUTIONS, MEAN_SCENARIOS, SPATIAL_TYPES, Scenario

VARIABLES = 100
SHIFT = 0.5
CORRELATIONS = (0.4, 0.7)


@dataclass(frozen=True)
class Design:
    side: int = 80
    model: str = "spherical"
    nugget: float = 0.0  # as a share of the sill
    angle: float = 0.0  # the paper's formula rotates last, so its 45 degrees have no effect
    ratio: float = 0.5
    skewness: float = 2.0
    kurtosis: float = 7.0
    # (range, sill) of clusters 3 and 4, for each spatial type.
    further_clusters: Sequence[Sequence[Sequence[float]]] = (
        ((20, 0.2), (20, 0.4)),
        ((15, 0.1), (5, 0.1)),
        ((15, 0.2), (5, 0.4)),
    )

    def covariances(self, scenario: Scenario) -> list[Covariance]:
        pairs = [*SPATIAL_TYPES[scenario.spatial_type], *self.further_clusters[scenario.spatial_type - 1]]
        return [
            Covariance(reach, sill, self.nugget * sill, self.model, self.angle, self.ratio)
            for reach, sill in pairs[: scenario.clusters]
        ]


@dataclass(frozen=True)
class Strips:
    values: Array
    coordinates: Array
    labels: Array
    draws: Array  # Z, before any mixing


def seed_of(scenario: Scenario, replicate: int, seed: int) -> np.random.SeedSequence:
    """A replicate's draws depend on nothing else: not on its batch, nor on which others are run."""
    indices = DISTRIBUTIONS.index(scenario.distribution), list(MEAN_SCENARIOS).index(scenario.scenario)
    return np.random.SeedSequence(seed, spawn_key=(scenario.clusters, scenario.spatial_type, *indices, replicate))


def simulate_strips(
    scenario: Scenario,
    replicate: int = 0,
    seed: int = 0,
    design: Design | None = None,
    spatial_step: Callable[[Array, int, int, Covariance], Array] = correlate_pixels,
) -> Strips:
    design, rng = design or Design(), np.random.default_rng(seed_of(scenario, replicate, seed))
    means, rows = MEAN_SCENARIOS[scenario.scenario], design.side // scenario.clusters
    strips, draws = [], []
    for cluster, covariance in enumerate(design.covariances(scenario)):
        z = distributions.draw(
            scenario.distribution, (rows * design.side, VARIABLES), rng, design.skewness, design.kurtosis
        )
        loadings = np.sqrt(rng.uniform(*CORRELATIONS, VARIABLES))  # one factor keeps every pair within the bounds
        correlation = np.outer(loadings, loadings) + np.diag(1 - loadings**2)
        strip = spatial_step(z @ np.linalg.cholesky(correlation).T, rows, design.side, covariance)
        if cluster == 0 or means.in_every_cluster:
            strip[:, cluster * means.raised : (cluster + 1) * means.raised] += SHIFT
        if means.unstructured:
            strip[:, -means.unstructured :] = z[:, -means.unstructured :]
        strips.append(strip)
        draws.append(z)
    labels = np.arange(scenario.clusters).repeat(rows * design.side)
    return Strips(np.vstack(strips), square_lattice(rows * scenario.clusters, design.side), labels, np.vstack(draws))
