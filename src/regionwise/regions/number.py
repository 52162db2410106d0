"""The number of clusters, from the Calinski-Harabasz and Davies-Bouldin indices."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

from regionwise.core.arrays import Array
from regionwise.regions.base import Segmentation

CANDIDATES = range(2, 11)


def cluster_with_number(cluster: Callable[[int], Array], points: Array, n_regions: int | None) -> Segmentation:
    """Use `n_regions`, or else the number with the best sum of ranks. Calinski-Harabasz breaks ties."""
    if n_regions:
        return Segmentation(cluster(n_regions))
    solutions = {n: labels for n in CANDIDATES if n < len(points) and np.ptp(labels := cluster(n)) > 0}
    if not solutions:
        return Segmentation(np.zeros(len(points), int))
    search = pd.DataFrame(
        [(n, calinski_harabasz_score(points, z), davies_bouldin_score(points, z)) for n, z in solutions.items()],
        columns=["n_regions", "calinski_harabasz", "davies_bouldin"],
    )
    ranks = 1.01 * search["calinski_harabasz"].rank(ascending=False) + search["davies_bouldin"].rank()
    search["chosen"] = search.index == ranks.idxmin()
    return Segmentation(solutions[search["n_regions"][ranks.idxmin()]], search)
