"""Several preprocessed samples together."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse, stats

from regionwise import parallel
from regionwise.api.pooling import pool
from regionwise.api.regions import check_number, finished, store
from regionwise.api.state import apart, graph_of, is_counts, region_codes
from regionwise.arrays import group_sums
from regionwise.cohort import conditions
from regionwise.names import region_order
from regionwise.regions import domains
from regionwise.regions.domains.patch import Patch

MIN_SPOTS = 10
_COLUMNS = [
    "region",
    "feature",
    "condition",
    "reference",
    "log2_fold_change",
    "p_value",
    "p_adjusted",
    "test",
    "n_condition",
    "n_reference",
]


def detect_joint_regions(
    samples: Mapping[str, AnnData],
    *,
    n_regions: int | None = None,
    seed: int = 0,
    threads: int = 1,
    max_regions: int = 20,
    max_subregions: int = 60,
) -> AnnData:
    """Find regions whose numbers mean the same in every sample.

    Features are matched by id or by mass, and filtered over all the samples together.
    Returns all spots, with `obs` columns `sample`, `spot`, `region`, `subregion`, `confidence` and
    `boundary`. Regions are numbered by pooled size. The inputs are unchanged.
    """
    pooled = pool(samples)
    counts = is_counts(pooled)
    check_number(n_regions, pooled.n_obs)
    graph = sparse.block_diag([graph_of(adata) for adata in samples.values()], format="csr")
    values, owners = pooled.X if counts else pooled.layers["cpm"], pd.factorize(pooled.obs["sample"])[0]
    patch = Patch(values, graph, counts, owners, seed)
    with parallel.using(threads):
        found = domains.segment(patch, apart(pooled), n_regions, max_regions, max_subregions)
        store(pooled, found, finished(found, patch), {"method": "domains", "seed": seed})
    return pooled


def region_sums(pooled: AnnData) -> AnnData:
    """A row for each sample's part of each region. Boundary spots are left out, since they mix two regions."""
    (codes, regions), (samples, names) = region_codes(pooled), pd.factorize(pooled.obs["sample"])
    cells = np.where(pooled.obs["boundary"], -1, samples * len(regions) + codes)
    obs = pd.MultiIndex.from_product([list(names), regions], names=["sample", "region"]).to_frame(index=False)
    obs["spots"] = np.bincount(cells[cells >= 0], minlength=len(obs))
    sums = group_sums(pooled.X if is_counts(pooled) else pooled.layers["cpm"], cells, len(obs))
    return AnnData(sums.astype(np.float64), obs=obs.set_axis(obs.index.astype(str)), var=pooled.var.copy())


def compare_conditions(pooled: AnnData, condition_of: Mapping[str, str]) -> pd.DataFrame:
    """Within each joint region, compare every condition with each one that `condition_of` names before it.

    A sample takes part where it has 10 spots. With two such samples on each side, `test` is "moderated t".
    With fewer it is "descriptive", and there is no p-value. Adjustment covers all regions of a comparison.
    """
    sums = region_sums(pooled)
    condition, tables = sums.obs["sample"].astype(str).map(condition_of), []
    for region in region_order(sums.obs["region"]):
        usable = (sums.obs["region"] == region) & (sums.obs["spots"] >= MIN_SPOTS)
        for reference, other in combinations(dict.fromkeys(condition_of.values()), 2):
            rows = (usable & condition.isin([reference, other])).to_numpy()
            is_other = (condition[rows] == other).to_numpy()
            if is_other.any() and not is_other.all():
                sizes = {"n_condition": is_other.sum(), "n_reference": (~is_other).sum()}
                table = conditions.compare_sums(sums.X[rows], is_other, sums.var_names)
                tables.append(table.assign(region=region, condition=other, reference=reference, **sizes))
    result = pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(columns=_COLUMNS)
    tested = result.dropna(subset="p_value").groupby(["condition", "reference"])["p_value"]
    return result.assign(p_adjusted=tested.transform(stats.false_discovery_control))
