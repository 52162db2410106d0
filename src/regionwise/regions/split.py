"""A region and its parts: one fork of the tree of regions."""

from dataclasses import dataclass, replace

import numpy as np

from regionwise.core.arrays import Array


@dataclass
class Split:
    parent: str  # empty for the whole slide
    names: list[str]
    spots: Array  # the parent's
    labels: Array  # their places in `names`; -1 for none
    relabelled: Array  # 2 x spots: the labels as each half of the features gives them
    agreement: Array | None = (
        None  # for each spot, the share of the fresh partitions from either half that keep its label
    )
    p_value: float = np.nan  # that held-out features do not differ between a fresh partition's parts
    differing: float = np.nan  # held-out features that do
    pattern_z: float = np.nan

    def at(self, spots: Array) -> "Split":
        """The same, with its locations numbered as `spots` and put in that order."""
        order = np.argsort(spots)
        agreement = None if self.agreement is None else self.agreement[order]
        labels, relabelled = self.labels[order], self.relabelled[:, order]
        return replace(self, spots=spots[order], labels=labels, relabelled=relabelled, agreement=agreement)


def leaves(splits: list[Split]) -> Array:
    """A number for each location's finest part. `splits` start with the root."""
    labels = splits[0].labels.copy()
    for split in splits[1:]:
        labels[split.spots] = labels.max() + 1 + split.labels
    return labels
