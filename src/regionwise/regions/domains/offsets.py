"""Each sample's offset from the others, found by matching like tissue to like.

Centring each sample would take its composition for its batch, and put a sample of one tissue in the middle of all.
"""

import numpy as np
from scipy.spatial import KDTree

from regionwise.core.arrays import Array
from regionwise.regions.domains.parameters import Parameters


def sample_offsets(points: Array, samples: Array, parameters: Parameters) -> Array:
    """The most varied sample is the first reference, and each one that has been placed joins it.

    A sample is centred on the reference, unless a much smaller shift lays it on the reference as well.
    """
    step = 1 + len(points) // parameters.fitted_locations
    parts = [points[samples == sample][::step] for sample in range(samples.max() + 1)]
    first, *others = np.argsort([-part.var(axis=0).sum() for part in parts], kind="stable")
    offsets, reference = np.zeros((len(parts), points.shape[1]), np.float32), parts[first]
    for sample in others:
        part, tree = parts[sample], KDTree(reference)
        offsets[sample] = centred = part.mean(axis=0) - reference.mean(axis=0)
        near, near_cost = _slide(part, tree, offsets[first], parameters)
        is_smaller = np.linalg.norm(near) < parameters.much_smaller_shift * np.linalg.norm(centred)
        if is_smaller and near_cost < parameters.as_good_a_fit * _slide(part, tree, centred, parameters)[1]:
            offsets[sample] = near
        reference = np.vstack([reference, part - offsets[sample]])
    return offsets


def _slide(part: Array, reference: KDTree, offset: Array, parameters: Parameters) -> tuple[Array, float]:
    """Iterative closest points."""
    for _ in range(parameters.steps):
        distances, nearest = reference.query(part - offset)
        previous, offset = offset, np.median(part - reference.data[nearest], axis=0)
        if np.linalg.norm(offset - previous) <= parameters.settled * distances.mean():
            break
    return offset, float(distances.mean())
