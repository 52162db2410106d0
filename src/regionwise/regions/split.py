"""A region and its parts: one fork of the tree of regions."""

from dataclasses import dataclass

import numpy as np

from regionwise.arrays import Array


@dataclass
class Split:
    parent: str  # empty for the whole slide
    names: list[str]
    spots: Array  # the parent's
    labels: Array  # their places in `names`; -1 for none
    relabelled: Array  # 2 x spots: the labels as the even and as the odd features give them
    agreement: Array | None = None  # for each spot, the share of the fresh cuts from either half that keep its label
    p_value: float = np.nan  # that held-out features do not differ between a fresh cut's parts
    differing: float = np.nan  # held-out features that do
    pattern_z: float = np.nan
