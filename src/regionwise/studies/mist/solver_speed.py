"""The fast solver against the same iteration on a full SVD, and the threshold search against its PCA."""

from operator import itemgetter

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from regionwise.core.arrays import Array
from regionwise.denoise import completion
from regionwise.reduce import scanpy_steps  # noqa: F401 (so that its import is not timed)
from regionwise.regions.base import Tissue
from regionwise.regions.mist import search_thresholds
from regionwise.studies.benchmarks.timing import timed


def complete_by_svd(observed: Array) -> Array:
    """The published iteration, step for step, in float64."""
    observed = observed.astype(np.float64)
    known, estimate = observed > 0, np.zeros_like(observed)
    objective = np.linalg.norm(observed)
    for penalty in completion.penalties(observed.max()):
        for _ in range(completion.STEPS_PER_PENALTY):
            moved = estimate + known * (observed - estimate) / completion.STEP
            left, singular, right = np.linalg.svd(moved, full_matrices=False)
            estimate = np.maximum(left * np.maximum(singular - penalty / (2 * completion.STEP), 0) @ right, 0)
            previous, objective = (
                objective,
                np.linalg.norm(known * (observed - estimate)) + penalty * estimate.sum(),
            )
            if abs(objective - previous) < completion.TOLERANCE * (objective + previous):
                break
    return np.where(known, observed, estimate)


def compare(cpm: Array, tissue: Tissue) -> pd.DataFrame:
    with threadpool_limits(1):
        completion.complete_matrix(cpm[:5, :50] + 1)  # compiles the inner loop
        # A run of under a second is easily disturbed, so the median of three is taken.
        fast, fast_seconds = sorted((timed(completion.complete_matrix, cpm) for _ in range(3)), key=itemgetter(1))[1]
        slow, slow_seconds = timed(complete_by_svd, cpm)
        graph, _ = tissue.graph, tissue.profiles
        components, pca_seconds = timed(lambda: tissue.embedding)
        _, search_seconds = timed(search_thresholds, components, graph)
    agreement = np.corrcoef(np.log2(fast[cpm == 0] + 1), np.log2(slow[cpm == 0] + 1))[0, 1]
    table = pd.DataFrame(
        [
            ("solver", "The same iteration on a float64 SVD", *cpm.shape, fast_seconds, slow_seconds, agreement),
            ("threshold search", "The PCA before it", *tissue.profiles.shape, search_seconds, pca_seconds, np.nan),
        ],
        columns=["step", "baseline", "spots", "genes", "seconds", "baseline_seconds", "correlation"],
    )
    return table.assign(speedup=table["baseline_seconds"] / table["seconds"])
