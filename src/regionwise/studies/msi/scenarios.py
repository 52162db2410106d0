"""The design of Prasad 2022's simulation study. Standard library only, since the Snakefile plans its jobs."""

from itertools import product
from typing import NamedTuple

DISTRIBUTIONS = ("normal", "non_normal", "bimodal", "mixed")


class MeanScenario(NamedTuple):
    raised: int
    in_every_cluster: bool = False
    unstructured: int = 0


MEAN_SCENARIOS = {
    "VarMod_0": MeanScenario(0),
    "VarMod_0_5": MeanScenario(5),
    "VarMod_0_10": MeanScenario(10),
    "VarMod_5_5": MeanScenario(5, True),
    "VarMod_10_10": MeanScenario(10, True),
    "VarMod_5_5_addnoise": MeanScenario(5, True, 5),
    "VarMod_10_10_addnoise": MeanScenario(10, True, 5),
}

# (range, sill) of the first two clusters.
SPATIAL_TYPES = {1: ((20, 0.1), (20, 0.3)), 2: ((20, 0.1), (10, 0.1)), 3: ((20, 0.1), (10, 0.3))}


class Scenario(NamedTuple):
    clusters: int
    spatial_type: int
    distribution: str
    scenario: str


def scenarios(clusters: int, means: list[str]) -> list[Scenario]:
    """Ordered by spatial type, so that neighbours in the list share their Cholesky factors."""
    return [Scenario(clusters, *rest) for rest in product(SPATIAL_TYPES, DISTRIBUTIONS, means)]
