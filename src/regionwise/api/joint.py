"""Several preprocessed samples together."""

from collections.abc import Mapping

import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise import parallel
from regionwise.api.pooling import pool
from regionwise.api.regions import check_number, store, without_background
from regionwise.api.state import apart, graph_of, is_background, is_counts, modelled_values
from regionwise.regions import domains
from regionwise.regions.background import with_background
from regionwise.regions.base import Tissue

_METHODS = (
    "Regions were found in all samples together, on their shared features, by a spatial mixture model with an offset "
    "for each sample."
)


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
    check_number(n_regions, pooled.n_obs)
    graph = sparse.block_diag([graph_of(adata) for adata in samples.values()], format="csr")
    own, wanted = without_background(pooled, n_regions)
    if own is not pooled:
        graph = graph[kept := ~is_background(pooled)][:, kept]
    owners = pd.factorize(own.obs["sample"])[0]
    tissue = Tissue(modelled_values(own), apart(own), is_counts(own), known_graph=graph, samples=owners)
    with parallel.using(threads):
        found = domains.detect(
            tissue, n_regions=wanted, seed=seed, max_regions=max_regions, max_subregions=max_subregions
        )
        found.finish()
    if own is not pooled:
        found = with_background(found, is_background(pooled))
    store(pooled, found, {"method": "domains", "seed": seed, "methods": _METHODS})
    return pooled
