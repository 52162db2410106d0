"""How sure each location's label is."""

import numpy as np

from regionwise.arrays import Array, Sparse, group_sums
from regionwise.spatial.neighbours import averaging

_MIXED = 0.25


def of(points: Array, graph: Sparse, labels: Array) -> dict[str, Array]:
    """`confidence` and `boundary`.

    Place a location on the line from its region's centre (0) to another's (1), and take the largest such share.
    Its purity is one minus that. Confidence is the mean of its purity and of its like neighbours' purity, where
    an unlike neighbour counts as zero. A boundary location touches a region that it is a quarter of the way to.
    """
    n_regions, own = labels.max() + 1, np.arange(len(labels))
    members = np.eye(n_regions, dtype=np.float32)[labels]
    centres = group_sums(points, labels, n_regions) / members.sum(axis=0)[:, None]
    centred = points - centres[labels]
    whitener = np.linalg.inv(np.linalg.cholesky(centred.T @ centred / len(labels) + 1e-3 * np.eye(points.shape[1]))).T
    centred, centres = centred @ whitener, centres @ whitener
    along = centred @ centres.T
    squared_gaps = ((centres[:, None] - centres) ** 2).sum(axis=2)
    shares = (along - along[own, labels][:, None]) / np.maximum(squared_gaps, 1e-12)[labels]
    purity = 1 - np.clip(shares.max(axis=1), 0, 1)
    neighbour_mean = averaging(graph)
    support = (neighbour_mean @ (members * purity[:, None]))[own, labels]
    touches = (graph @ members > 0) & (members == 0)
    return {"confidence": (purity + support) / 2, "boundary": (touches & (shares > _MIXED)).any(axis=1)}
