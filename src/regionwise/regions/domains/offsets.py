"""Each sample's offset from the others, found by matching like tissue to like.

Centring each sample would take its composition for its batch, and put a sample of one tissue in the middle of all.
"""

import numpy as np
from scipy.spatial import KDTree

from regionwise.arrays import Array

_POINTS = 400  # of a sample
_STEPS = 15
_MUCH_SMALLER, _AS_GOOD = 0.6, 1.15


def sample_offsets(points: Array, samples: Array) -> Array:
    """The most varied sample is the first reference, and each one that has been placed joins it.

    A sample is centred on the reference, unless a much smaller shift lays it on the reference as well.
    """
    parts = [points[samples == sample] for sample in range(samples.max() + 1)]
    parts = [part[:: 1 + len(part) // _POINTS] for part in parts]
    first, *others = np.argsort([-part.var(axis=0).sum() for part in parts], kind="stable")
    offsets, reference = np.zeros((len(parts), points.shape[1]), np.float32), parts[first]
    for sample in others:
        part, tree = parts[sample], KDTree(reference[:: 1 + len(reference) // (5 * _POINTS)])
        centred = part.mean(axis=0) - reference.mean(axis=0)
        near, near_cost = _slide(part, tree, offsets[first])
        is_smaller = np.linalg.norm(near) < _MUCH_SMALLER * np.linalg.norm(centred)
        offsets[sample] = near if is_smaller and near_cost < _AS_GOOD * _slide(part, tree, centred)[1] else centred
        reference = np.vstack([reference, part - offsets[sample]])
    return offsets


def _slide(part: Array, reference: KDTree, offset: Array) -> tuple[Array, float]:
    for _ in range(_STEPS):
        distances, nearest = reference.query(part - offset)
        offset = np.median(part - reference.data[nearest], axis=0)
    return offset, float(distances.mean())
