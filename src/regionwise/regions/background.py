"""Pixels that look like bare matrix, as one region that comes after the tissue's own."""

from dataclasses import replace

import numpy as np

from regionwise.arrays import Array
from regionwise.regions.base import Segmentation
from regionwise.regions.split import Split


def with_background(found: Segmentation, splits: list[Split], is_bare: Array) -> tuple[Segmentation, list[Split]]:
    """`found` and its tree, `splits`, are of the tissue's pixels alone."""
    root, tissue = splits[0], np.flatnonzero(~is_bare)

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
    whole = Segmentation(
        root.labels,
        found.search.assign(n_regions=found.search["n_regions"] + 1) if "n_regions" in found.search else found.search,
        found.facts | {"n_regions": n + 1},
        {name: filled(column, name == "confidence") for name, column in found.columns.items()},
        {k + 1: filled(labels, k) for k, labels in found.alternatives.items()},
    )
    return whole, [root, *(replace(split, spots=tissue[split.spots]) for split in splits[1:])]
