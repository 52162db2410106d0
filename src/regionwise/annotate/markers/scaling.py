"""Fold changes that come from scaling spectra: where a strong ion falls, every other ion's share rises."""

from dataclasses import replace

import numpy as np

from regionwise.annotate.markers.comparison import Comparison
from regionwise.core.arrays import Array, Matrix, group_sums


def discounted(compared: Comparison, raw: Matrix, groups: Array) -> Comparison:
    """Ask that a fold change holds in the raw intensities too, or else against the median ion's."""
    sums = group_sums(raw, groups, len(compared.z)).astype(np.float64)
    sizes = np.bincount(groups[groups >= 0], minlength=len(sums))[:, None]
    own, other = sums / sizes, (sums.sum(axis=0) - sums) / (sizes.sum() - sizes)
    from_scaling = np.divide(compared.fold_change * other, own, out=np.ones_like(own), where=own > 0)
    typical = np.median(compared.fold_change, axis=1, keepdims=True)
    return replace(compared, background=np.maximum(np.minimum(from_scaling, typical), 1))
