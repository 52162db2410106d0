"""The joint run against experts' labels, and its tests of conditions against simulated truth."""

from collections.abc import Collection, Mapping

import pandas as pd
from anndata import AnnData
from sklearn.metrics import adjusted_rand_score

from regionwise.api.cohort import SIGNIFICANT, compare_composition, compare_conditions
from regionwise.api.regions import detect_joint_regions
from regionwise.simulate.cohorts import CONDITIONS, PAIRS, RAISED, simulate_cohort
from regionwise.studies.benchmarks.regions import true_labels

COHORTS = 20


def joint_agreement(samples: Mapping[str, AnnData], ignored: Collection[str], seed: int) -> pd.DataFrame:
    """With the number of labels given, and not. `ari_samples` tells how far the regions only follow the samples."""
    unaided = detect_joint_regions(samples, seed=seed, max_subregions=0)
    known, rows = (truth := true_labels(unaided, ignored)) >= 0, []
    given = detect_joint_regions(samples, n_regions=truth.max() + 1, seed=seed, max_subregions=0)
    for number, spots in {"given": given.obs, "chosen": unaided.obs}.items():
        scores = [adjusted_rand_score(other[known], spots["region"][known]) for other in (truth, spots["sample"])]
        rows.append((", ".join(samples), number, spots["region"].nunique(), *scores))
    return pd.DataFrame(rows, columns=["samples", "number", "regions", "ari", "ari_samples"])


def cohort_errors(*, paired: bool, effect: bool) -> pd.DataFrame:
    """For each simulated cohort, the share of its findings that are false, and the number that are true."""
    rows = []
    for seed in range(COHORTS):
        pooled, pairs = simulate_cohort(seed, paired=paired, effect=effect), PAIRS if paired else None
        tests = (compare(pooled, CONDITIONS, pairs) for compare in (compare_conditions, compare_composition))
        genes, regions = (table[table["p_adjusted"] < SIGNIFICANT] for table in tests)
        are_true = {
            "genes": effect & (genes["region"] == "1") & (genes["feature"].astype(int) < RAISED),
            "regions": effect & regions["region"].isin(["1", "2"]),
        }
        rows.append(
            {f"false_{name}": (~hits).sum() / max(len(hits), 1) for name, hits in are_true.items()}
            | {f"found_{name}": hits.sum() for name, hits in are_true.items()}
        )
    return pd.DataFrame(rows).assign(paired=paired, effect=effect)
