"""Each sample's part of each region in a joint run."""

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array, group_sums
from regionwise.core.keys import Key
from regionwise.stored.regions import Regions
from regionwise.stored.sample import modelled_values


def pseudobulk(joint: AnnData, regions: Regions) -> AnnData:
    """The sums of each part. Boundary spots are left out, since they mix two regions."""
    obs, cells = parts(joint, regions, regions.is_boundary(joint))
    sums = group_sums(modelled_values(joint), cells, len(obs))
    return AnnData(sums.astype(np.float64), obs=obs.set_axis(obs.index.astype(str)), var=joint.var.copy())


def parts(joint: AnnData, regions: Regions, left_out: Array | bool = False) -> tuple[pd.DataFrame, Array]:
    """A row per sample and region, and each spot's row."""
    samples, names = pd.factorize(joint.obs[Key.sample])
    cells = np.where(left_out | (regions.codes < 0), -1, samples * len(regions.names) + regions.codes)
    table = pd.MultiIndex.from_product([list(names), regions.names], names=["sample", "region"]).to_frame(index=False)
    return table.assign(spots=np.bincount(cells[cells >= 0], minlength=len(table))), cells
