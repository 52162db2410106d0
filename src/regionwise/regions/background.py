"""Pixels that look like bare matrix, as one region that comes after the tissue's own."""

from dataclasses import replace

import numpy as np

from regionwise.core.arrays import Array
from regionwise.regions.base import Segmentation


def with_background(found: Segmentation, is_bare: Array) -> Segmentation:
    """`found` is finished, and is of the tissue's pixels alone."""
    root, tissue = found.splits[0], np.flatnonzero(~is_bare)

    def filled(values: Array, with_value: float) -> Array:
        whole = np.full((*values.shape[:-1], len(is_bare)), with_value, values.dtype)
        whole[..., tissue] = values
        return whole

    n = len(root.names)
    root = replace(
        root,
        names=[*root.names, str(n + 1)],
        spots=np.arange(len(is_bare)),
        labels=filled(root.labels, n),
        relabelled=filled(root.relabelled, n),
        agreement=None if root.agreement is None else filled(root.agreement, 1),
    )
    return Segmentation(
        root.labels,
        found.search.assign(n_regions=found.search["n_regions"] + 1) if "n_regions" in found.search else found.search,
        found.metadata | {"n_regions": n + 1, "as_good": found.metadata.get("as_good", np.zeros(0, int)) + 1},
        {name: filled(column, name == "confidence") for name, column in found.columns.items()},
        {k + 1: filled(labels, k) for k, labels in found.alternatives.items()},
        [root, *(replace(split, spots=tissue[split.spots]) for split in found.splits[1:])],
        found.halves,
        found.embedding,
    )
