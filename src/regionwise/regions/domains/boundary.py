"""The locations that probably mix two regions."""

import numpy as np

from regionwise.core.arrays import Array
from regionwise.regions.domains.mixture import discriminants
from regionwise.regions.domains.partition import Partitioner
from regionwise.regions.domains.subgraph import group_means


def is_boundary(partitioner: Partitioner, labels: Array) -> Array:
    """Those that touch another region, and lie far enough along the line from their region's centre to that one's."""
    points, n_regions, own = partitioner.smoothed, labels.max() + 1, np.arange(len(labels))
    slopes, centres = discriminants(points, labels, n_regions)[0], group_means(points, labels)
    along, between = (points - centres[labels]) @ slopes, centres @ slopes
    squared_gaps = np.diag(between)[:, None] + np.diag(between) - 2 * between
    is_far = along - along[own, labels][:, None] > partitioner.tissue.parameters.boundary_share * squared_gaps[labels]
    members = np.eye(n_regions, dtype=np.float32)[labels]
    return (is_far & (partitioner.tissue.graph @ members > 0) & (members == 0)).any(axis=1)
