"""Prasad 2022's simulation study: one replicate of one scenario, through every reduction and method."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from regionwise import regions
from regionwise.core.arrays import Array
from regionwise.modalities import SPECTRA
from regionwise.regions.base import Tissue
from regionwise.studies.msi.scenarios import Scenario
from regionwise.studies.msi.strips import Design, Strips, simulate_strips

Pipelines = Mapping[str, Sequence[str]]  # the methods that follow each reduction
SCENARIO = list(Scenario._fields)


def cluster_strips(
    image: Strips, pipelines: Pipelines, seed: int, settings: Mapping[str, Any]
) -> Iterator[tuple[str, str, Array]]:
    for reduction, methods in pipelines.items():
        tissue = Tissue(image.values, image.coordinates, SPECTRA, reduction=reduction, n_components=None, seed=seed)
        for method in methods:
            detect = regions.METHODS[method].load()
            yield (
                reduction,
                method,
                detect(tissue, n_regions=image.labels.max() + 1, seed=seed, **settings.get(method, {})).labels,
            )


def run_batch(
    scenarios: Sequence[Scenario],
    replicate: int,
    pipelines: Pipelines,
    design: Design,
    seed: int,
    settings: Mapping[str, Any],
) -> pd.DataFrame:
    rows = []
    with threadpool_limits(1):
        for scenario in scenarios:
            image = simulate_strips(scenario, replicate, seed, design)
            for reduction, method, labels in cluster_strips(image, pipelines, seed, settings):
                rows.append((*scenario, replicate, reduction, method, adjusted_rand_score(image.labels, labels)))
    return pd.DataFrame(rows, columns=[*SCENARIO, "replicate", "reduction", "method", "ari"])


def scenario_medians(ari: pd.DataFrame) -> pd.DataFrame:
    groups = ari.groupby([*SCENARIO, "reduction", "method"], sort=False)["ari"]
    return groups.agg(ari="median", replicates="size").reset_index()
