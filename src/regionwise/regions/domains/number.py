"""How many regions a tissue has.

The spatial signal is the covariance between neighbours, to which independent noise adds nothing. Distinct regions
explain all of it at their true number, however large. Real tissue has gradients and a hierarchy, so that every further
region explains a little more; the prior then leans towards the five or six that people tend to draw.
"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist

from regionwise.annotate import markers
from regionwise.core.arrays import Array
from regionwise.regions.domains.differences import difference_p
from regionwise.regions.domains.parameters import Parameters
from regionwise.regions.domains.partition import Partitioner
from regionwise.regions.domains.subgraph import Subgraph, group_means
from regionwise.spatial.autocorrelation import lag_covariance


def search(partitioner: Partitioner, most: int) -> tuple[pd.DataFrame, Array]:
    """The candidates, and the labels of the chosen one: that of least cost whose regions all differ."""
    given, rows = partitioner.tissue.parameters, []
    for n in range(2, most + 1):
        if (start := partitioner.start(n)).max() + 1 < n:
            break
        share = unexplained(partitioner, start)
        rows.append((n, share, cost(share, n, given)))
        if cost(0, n + 1, given) > min(row[2] for row in rows) + given.flat_margin:
            break  # no later one could come near the best
    table = pd.DataFrame(rows, columns=["n_regions", "unexplained", "cost"]).astype({"n_regions": int})
    table["distinct"], labels = True, np.zeros(len(partitioner.scores), int)
    while len(left := table[table["distinct"]]):
        n = left.at[left["cost"].idxmin(), "n_regions"]
        if _all_differ(partitioner, candidate := partitioner.into(n)):
            labels = candidate
            break
        table.loc[table["n_regions"] >= n, "distinct"] = False
    return table.assign(chosen=table["n_regions"] == labels.max() + 1), labels


def cost(share: float, n_regions: int, given: Parameters) -> float:
    """`share` of the signal is unexplained."""
    # The first term rewards leaving little. The second rewards regions that each explain as much as the last.
    misfit = np.log(share + given.negligible_signal) - 2 * np.log(1 - share + given.negligible_signal)
    prior = given.prior_weight * abs(np.log(n_regions / given.usual_number))
    return float(misfit + given.penalty * np.log(n_regions) + prior)


def unexplained(partitioner: Partitioner, labels: Array) -> float:
    """The design blends the regions at their borders, so that a border is not a region itself."""
    scores, graph, mean = partitioner.scores, partitioner.tissue.graph, partitioner.neighbour_mean
    members, samples = (np.eye(own.max() + 1, dtype=np.float32)[own] for own in (labels, partitioner.tissue.samples))
    design = np.hstack([members, mean @ (mean @ members), samples]).astype(np.float64)
    rounding = float(np.finfo(np.float32).eps)
    residuals = scores - design @ np.linalg.lstsq(design.T @ design, design.T @ scores, rcond=rounding)[0]
    whole = lag_covariance(graph, scores).sum()
    return float(np.clip(lag_covariance(graph, residuals).sum() / whole, 0, 1)) if whole > 0 else 1.0


def _all_differ(partitioner: Partitioner, labels: Array) -> bool:
    """Whether each region differs from the most similar one: beyond smooth noise, or else by a very clear marker."""
    tissue, centres = partitioner.tissue, group_means(partitioner.smoothed, labels)
    gaps = cdist(centres, centres) + np.diag(np.full(len(centres), np.inf))
    pairs = sorted({(min(pair), max(pair)) for pair in enumerate(gaps.argmin(axis=1))}, key=lambda pair: gaps[pair])
    return all(_differ(tissue, labels, pair, gaps[pair] / np.median(pdist(centres))) for pair in pairs)


def _differ(tissue: Subgraph, labels: Array, pair: tuple[int, int], relative_gap: float) -> bool:
    given, rows = tissue.parameters, np.flatnonzero(np.isin(labels, pair))
    sides = (labels[rows] == pair[1]).astype(int)
    # Two that lie mostly in different samples may be one tissue, which a treatment has changed.
    by_sample = group_means(np.eye(tissue.samples.max() + 1)[tissue.samples[rows]], sides)
    if by_sample.min(axis=0).sum() < 1 / 2 and relative_gap < given.same_region:
        return False
    p_values = difference_p(tissue, rows, sides)
    if (p_values * np.isfinite(p_values).sum() <= given.level).any():
        return True
    compared = markers.compare_groups(
        tissue.values[rows], tissue.coordinates[rows], sides, 2, tissue.modality, None, None
    )
    return bool(markers.raised_and_lowered(compared, given.clear_fold_change)[0].any())


def nearby(table: pd.DataFrame, given: Parameters) -> list[int]:
    """The numbers whose labels are worth keeping."""
    chosen = table.loc[table["chosen"].astype(bool), "n_regions"].max()
    return table.loc[table["n_regions"] <= chosen + given.further_numbers, "n_regions"].tolist()


def remark(table: pd.DataFrame, most: int, given: Parameters) -> str:
    """What a user should know of the choice."""
    if not table["chosen"].any():
        return "There is a spatial pattern, but no regions that differ clearly."
    n = table.loc[table["chosen"], "n_regions"].item()
    if n == most > given.usual_number and table["unexplained"].iloc[-1] > given.negligible_signal:
        return f"The search ended at {n} regions, and the tissue may have more; raise regions.domains.max_regions."
    return ""


def as_good(table: pd.DataFrame, given: Parameters) -> Array:
    """The other numbers that the data alone, without the prior, support as well."""
    evidence = table["cost"] - given.prior_weight * np.abs(np.log(table["n_regions"] / given.usual_number))
    is_near = evidence <= evidence[table["chosen"]].min() + given.flat_margin
    return table.loc[is_near & table["distinct"] & ~table["chosen"], "n_regions"].to_numpy()
