"""Region methods side by side: silhouettes and agreement with labels, on all spots and on MIST's spots.

A method is run once per seed and purpose. For "silhouette" it is given MIST's number of regions, for "ari" the
true number, and for "unaided" none. That number is all that it learns of the labels.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

from regionwise import regions
from regionwise.core.arrays import Array
from regionwise.regions.base import Tissue, by_size
from regionwise.regions.split import leaves
from regionwise.studies.benchmarks.timing import timed

METRICS = ["coverage", "tsc", "ssc", "csc", "ari", "seconds"]
_AT_DEFAULTS = ("leiden", "louvain")  # as the paper ran them for its silhouettes
_CHOOSE_THEIR_NUMBER = ("domains", "mist", *_AT_DEFAULTS)
_MERGED_PARTS = 40
_OF_THE_TREE = ["ari_merged", "seconds_tree"]
_SILHOUETTE_SPOTS = 10_000


def true_labels(adata: AnnData, ignored: Collection[str]) -> Array:
    """Codes from 0 up, and -1 for a spot without a usable label."""
    labels = adata.obs.get("label", pd.Series(None, index=adata.obs_names)).astype(object)
    return pd.factorize(labels.mask(labels.isin(ignored)))[0]


def plan_runs(mist_labels: Array, truth: Array, seeds: list[int], silhouettes_at: str) -> pd.DataFrame:
    numbers = {"silhouette": max(mist_labels.max() + 1, 1)}
    if truth.max() >= 0:
        numbers |= dict.fromkeys(["ari", "silhouette"] if silhouettes_at == "labels" else ["ari"], truth.max() + 1)
    rows = [(purpose, seed, n) for seed in seeds for purpose, n in numbers.items()]
    return pd.DataFrame(rows, columns=["purpose", "seed", "n_regions"])


@dataclass
class _Sharing(Tissue):
    """One run's tissue. It takes the components of an earlier run with its seed, and owes the time that they took."""

    known: dict[int, tuple[Array, float]] = field(default_factory=dict)
    owed_seconds: float = 0

    @cached_property
    def embedding(self) -> Array:
        if self.seed in self.known:
            self.owed_seconds = self.known[self.seed][1]
        else:
            self.known[self.seed] = timed(lambda: super(_Sharing, self).embedding)
        return self.known[self.seed][0]


def run_methods(methods: Mapping[str, Mapping[str, Any]], tissue: Tissue, runs: pd.DataFrame) -> pd.DataFrame:
    """The labels of each method's runs, in the form that peers write too. `methods` holds their settings."""
    sharing = _Sharing(**{part.name: getattr(tissue, part.name) for part in fields(tissue)})
    from regionwise.reduce.scanpy_steps import with_neighbours  # slow to import, which is not to be timed

    if {"leiden", "louvain"} & set(methods):
        with_neighbours(tissue.coordinates[:50], 0)  # so that compiling is not timed
    with threadpool_limits(1):
        rows = [(name, *row) for name, settings in methods.items() for row in _run(name, sharing, runs, settings)]
    return pd.DataFrame(rows, columns=["method", "purpose", "seed", "seconds", "labels"])


def _run(method: str, tissue: _Sharing, runs: pd.DataFrame, settings: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    detect, done = regions.METHODS[method].load(), {}
    plan = list(runs.itertuples(index=False, name=None))
    if method in _CHOOSE_THEIR_NUMBER:
        plan += [("unaided", seed, None) for purpose, seed, _ in plan if purpose == "ari"]
    for purpose, seed, n_regions in plan:
        if method == "mist" or (purpose == "silhouette" and method in _AT_DEFAULTS):
            n_regions = None
        if (seed, n_regions) not in done:
            fresh = replace(tissue, seed=seed)
            found, seconds = timed(detect, fresh, n_regions=n_regions, seed=seed, **settings)
            done[seed, n_regions] = found, seconds + fresh.owed_seconds
        found, seconds = done[seed, n_regions]
        yield purpose, seed, seconds, " ".join(map(str, found.labels))
        if purpose == "unaided":
            seconds += timed(found.finish)[1]
            if found.splits:
                yield "tree", seed, seconds, " ".join(map(str, leaves(found.splits)))


def merged_by_label(finest: Array, truth: Array) -> Array:
    """What a user could reach by merging: each of the largest parts gets its commonest label, and so does the rest."""
    parts = np.minimum(by_size(finest), _MERGED_PARTS)
    votes = np.zeros((parts.max() + 1, max(truth.max(), 0) + 1))
    np.add.at(votes, (parts[truth >= 0], truth[truth >= 0]), 1)
    return votes.argmax(axis=1)[parts]


def supplied_runs(labels: pd.Categorical) -> pd.DataFrame:
    """Any tool's labels, as if it had given them for both purposes."""
    text = " ".join(map(str, labels.codes))
    return pd.DataFrame({"purpose": ["silhouette", "ari"], "seed": 0, "seconds": np.nan, "labels": text})


def parse_labels(text: str) -> Array:
    return np.array(text.split(), dtype=np.float64).astype(np.int64)


def score_runs(
    runs: Mapping[str, pd.DataFrame], coordinates: Array, components: Array, mist_labels: Array, truth: Array
) -> pd.DataFrame:
    """A row per method, set of spots and seed. Among all spots, those in no region count as one class."""
    rows = []
    for method, table in runs.items():
        for seed, group in table.groupby("seed"):
            labels = dict(zip(group["purpose"], map(parse_labels, group["labels"]), strict=True))
            if "tree" in labels:
                labels["tree"] = merged_by_label(labels["tree"], truth)
            seconds = group.set_index("purpose")["seconds"]
            given = seconds.drop(["unaided", "tree"], errors="ignore").mean()
            for name, spots in (("all", np.ones(len(truth), bool)), ("mist", mist_labels >= 0)):
                own, labelled = labels["silhouette"][spots], spots & (truth >= 0)
                tsc, ssc = (_silhouette(space[spots], own) for space in (components, coordinates))
                ari, unaided, merged = (
                    adjusted_rand_score(truth[labelled], labels[p][labelled])
                    if p in labels and labelled.any()
                    else np.nan
                    for p in ("ari", "unaided", "tree")
                )
                scores = np.sum(own >= 0) / len(truth), tsc, ssc, tsc + ssc, ari, given
                rows.append((method, name, *scores, unaided, merged, seconds.get("tree", np.nan), seed))
    return pd.DataFrame(rows, columns=["method", "spots", *METRICS, "ari_unaided", *_OF_THE_TREE, "seed"])


def over_seeds(scores: pd.DataFrame) -> pd.DataFrame:
    groups = scores.groupby(["method", "spots"], sort=False)
    spread = groups[["tsc", "ssc", "csc", "ari"]].std().add_suffix("_sd")
    return (
        groups[[*METRICS, "ari_unaided", *_OF_THE_TREE]].mean().join(spread).assign(seeds=groups.size()).reset_index()
    )


def _silhouette(points: Array, labels: Array) -> float:
    if not 1 < len(np.unique(labels)) < len(labels):
        return np.nan
    return float(silhouette_score(points, labels, sample_size=min(len(labels), _SILHOUETTE_SPOTS), random_state=0))
