"""What tuning flatters: the constants of `domains` at other values, each chosen without the study that scores it."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
from sklearn.metrics import adjusted_rand_score

from regionwise.core.arrays import Array
from regionwise.regions import domains
from regionwise.regions.base import Tissue
from regionwise.regions.domains.parameters import DEFAULTS


class Constant(NamedTuple):
    name: str
    values: tuple[float, ...]
    chooses_number: bool = False


CONSTANTS = {
    "Smoothing, as a multiple of the cross-validated": Constant("smoothing", (1, 2, 3, 5)),
    "Moran's I at which a gene has its full weight": Constant("full_gene_z", (3, 6, 10)),
    "Most components": Constant("components", (15, 20, 25, 35)),
    "Potts beta": Constant("potts_beta", (1, 2, 3)),
    "Penalty of a region": Constant("penalty", (1.1, 1.3, 1.5, 1.7), True),
    "Usual number of regions": Constant("usual_number", (4.5, 5, 5.45, 6, 7), True),
    "Weight of that prior": Constant("prior_weight", (0, 0.4, 0.8, 1.2), True),
}


def sweep(tissue: Tissue, truth: Array, seed: int) -> pd.DataFrame:
    """The ARI at each value of each constant, with the others at their defaults."""
    rows, known = [], truth >= 0

    def score(chooses_number: bool, **changes: Any) -> float:
        n_regions = None if chooses_number else truth.max() + 1
        found = domains.detect(tissue, n_regions=n_regions, seed=seed, parameters=replace(DEFAULTS, **changes))
        return float(adjusted_rand_score(truth[known], found.labels[known]))

    at_defaults = {chooses_number: score(chooses_number) for chooses_number in (False, True)}
    for label, (name, values, chooses_number) in CONSTANTS.items():
        for value in values:
            is_default = value == getattr(DEFAULTS, name)
            ari = at_defaults[chooses_number] if is_default else score(chooses_number, **{name: value})
            rows.append((label, value, is_default, chooses_number, ari))
    return pd.DataFrame(rows, columns=["constant", "value", "is_default", "chooses_number", "ari"])


def left_out_score(by_study: pd.DataFrame) -> float:
    """For values x studies: the mean of each study's score at the value that is best on the other studies."""
    best = {study: by_study.drop(columns=study).mean(axis=1).idxmax() for study in by_study}
    return float(pd.Series([by_study.at[value, study] for study, value in best.items()]).mean())
