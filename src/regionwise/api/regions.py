"""The embedding, and the regions that are found in it."""

import logging
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise import regions
from regionwise.core import parallel
from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.keys import RegionKeys
from regionwise.core.methods import lookup
from regionwise.regions import domains
from regionwise.regions.background import with_background
from regionwise.regions.base import Tissue
from regionwise.regions.domains.embedding import Embedded
from regionwise.stored.concatenation import concatenate
from regionwise.stored.regions import store_tree
from regionwise.stored.sample import is_background, require_preprocessed
from regionwise.stored.tissue import as_tissue, representation, store_embedding

logger = logging.getLogger(__name__)


def embed(adata: AnnData, *, seed: int = 0, threads: int = 1) -> None:
    """Reduce a sample to the components that neighbouring locations share. `detect_regions` does this first.

    Parameters
    ----------
    adata
        A preprocessed sample.
    seed
        Seeds the search for the components.
    threads
        They are used on large slides, and change no value.

    Writes
    ------
    `obsm["X_regionwise"]`: up to 25 components. Pixels that are flagged as background get NaN.
    Very many or very shallow locations are binned first. `uns["X_regionwise"]` then has a row for each bin, and
    `obsm["X_regionwise_bins"]` has each location's row.

    Examples
    --------
    >>> rw.embed(adata)
    >>> components = adata.obsm["X_regionwise"]
    """
    require_preprocessed(adata)
    rows = _tissue_rows(adata, None)
    with parallel.using(threads):
        tissue = as_tissue(adata if rows.all() else adata[rows].copy())
        store_embedding(adata, Embedded(tissue, seed).in_input_order(), rows)


def detect_regions(
    adata: AnnData,
    method: str = "domains",
    *,
    n_regions: int | None = None,
    key_added: str = "region",
    use_rep: str | None = None,
    seed: int = 0,
    threads: int = 1,
    reduction: str | None = None,
    n_components: int | None = None,
    variable_fraction: float = 0.8,
    perplexity: float = 30,
    **settings: Any,
) -> None:
    """Divide a sample into regions.

    Parameters
    ----------
    adata
        A preprocessed sample.
    method
        A name in `regionwise.regions.METHODS`.
    n_regions
        Their number. By default the method chooses it.
    key_added
        The column of `obs` for the regions. The analyses take it as `groupby`.
    use_rep
        A key of `obsm` with an embedding of your own, such as "X_pca", to use in place of the method's.
    seed
        Seeds every random draw.
    threads
        "domains" uses them on large slides. They change no label.
    reduction, n_components, variable_fraction, perplexity
        The space that the papers' methods work in: "pca", "spca", "mnf", "tsne" or "none"; its size; the share of the
        genes, the most variable, that enter it; and t-SNE's perplexity. By default it is 30 principal components of
        the genes, or 6 MNF components of the median-filtered ion images.
    settings
        The method's own, as config/README.md lists them.

    Writes
    ------
    `obs["region"]`: "1", "2", ... by size, or "isolated". Pixels that are flagged as background are the last region.
    You may rename its categories.
    `obs["subregion"]`: the finest nested region, such as "1ba". Only "domains" divides its regions.
    `obs["confidence"]`, `obs["boundary"]`, `obsm["region_alternatives"]` and the keys of `embed`: from "domains".
    `obsm["region_levels"]`, `varm["region_levels"]`: each location's place in the tree.
    `uns["regionwise"]["regions"]`: what the method chose, the candidates under "search", and the "tree".
    With `key_added="fine"`, these are "fine", "fine_subregion", "fine_confidence", "fine_levels" and so on.

    Examples
    --------
    >>> rw.detect_regions(adata)
    >>> rw.detect_regions(adata, n_regions=2, key_added="coarse")
    """
    detect = lookup(regions.METHODS, method)
    require_preprocessed(adata)
    if n_regions is not None and not 1 <= n_regions <= adata.n_obs:
        raise InputError(f"cannot make {n_regions} regions of {adata.n_obs} spots")
    rows = _tissue_rows(adata, n_regions)
    own, wanted = (adata, n_regions) if rows.all() else (adata[rows].copy(), n_regions and n_regions - 1)
    space = {"variable_fraction": variable_fraction, "perplexity": perplexity, "seed": seed}
    tissue = as_tissue(own, method, reduction, n_components, representation=representation(own, use_rep), **space)
    with parallel.using(threads):
        found = detect(tissue, n_regions=wanted, seed=seed, **settings)
        found.finish()
        if not found.splits:
            domains.validate(tissue, found, seed)
    if found.embedding and not use_rep:
        store_embedding(adata, found.embedding, rows)
    found = found if rows.all() else with_background(found, ~rows)

    chosen = found.metadata | {"method": method, "seed": seed, "n_regions": len(found.splits[0].names)}
    if n_regions and chosen["n_regions"] != n_regions:
        shortfall = f"{n_regions} regions were asked for, and {method} gave {chosen['n_regions']}."
        chosen["note"] = f"{chosen.get('note', '')} {shortfall}".strip()
    if chosen.get("note"):
        logger.warning(chosen["note"])
    given = {"asked": n_regions, "use_rep": use_rep} | _space_used(tissue)
    chosen |= {name: value for name, value in given.items() if value}
    keys = RegionKeys(key_added)
    store_tree(adata, keys, found.splits, cast(Array, found.halves), origin="found", search=found.search, **chosen)
    for name, column in found.columns.items():
        adata.obs[getattr(keys, name)] = column
    if found.alternatives:
        others = {f"regions_{n}": (labels + 1).astype(np.int16) for n, labels in found.alternatives.items()}
        adata.obsm[keys.alternatives] = pd.DataFrame(others, index=adata.obs_names)


def detect_joint_regions(
    samples: Mapping[str, AnnData],
    *,
    n_regions: int | None = None,
    key_added: str = "region",
    seed: int = 0,
    threads: int = 1,
    max_regions: int = 20,
    max_subregions: int = 60,
) -> AnnData:
    """Find regions whose numbers mean the same in every sample.

    Parameters
    ----------
    samples
        Preprocessed samples of one modality, by name. They are left unchanged.
    n_regions, key_added, seed, threads
        As for `detect_regions`.
    max_regions
        The most regions that are tried.
    max_subregions
        Regions are divided until there are this many parts; 0 for none.

    Returns
    -------
    All spots, with `obs["sample"]`, `obs["spot"]` and all that `detect_regions` writes. Features are matched by name,
    id or mass, and filtered over all the samples together.

    Examples
    --------
    >>> pooled = rw.detect_joint_regions({"before": adata, "after": adata.copy()})
    """
    joint, limits = concatenate(samples), dict[str, Any](max_regions=max_regions, max_subregions=max_subregions)
    detect_regions(joint, "domains", n_regions=n_regions, key_added=key_added, seed=seed, threads=threads, **limits)
    return joint


def _tissue_rows(adata: AnnData, n_regions: int | None) -> Array:
    """Flagged background is set apart, unless that would leave too little to divide."""
    rows = ~is_background(adata)
    return rows if n_regions != 1 and rows.sum() >= (n_regions or 2) else np.ones(adata.n_obs, bool)


def _space_used(tissue: Tissue) -> dict[str, Any]:
    """Only a method that used the profiles, or their reduction, has computed them."""
    used = {"median_filtered": "profiles" in vars(tissue) and tissue.smoothed is not None}
    if "profiles" in vars(tissue) and tissue.reduction != "none":
        return used | {"reduction": tissue.reduction, "n_components": tissue.embedding.shape[1]}
    return used
