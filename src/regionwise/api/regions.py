"""Region detection on an AnnData."""

import logging
from typing import Any, cast

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise import parallel, reduce, regions
from regionwise.api import stored_tree
from regionwise.api.own_regions import clear_regions
from regionwise.api.state import graph_of, is_background, is_counts, modelled_values, record, require_preprocessed
from regionwise.arrays import Array
from regionwise.errors import InputError
from regionwise.methods import lookup
from regionwise.regions import domains
from regionwise.regions.background import with_background
from regionwise.regions.base import Segmentation, Tissue

logger = logging.getLogger(__name__)


def detect_regions(
    adata: AnnData,
    method: str = "domains",
    *,
    n_regions: int | None = None,
    seed: int = 0,
    threads: int = 1,
    reduction: str | None = None,
    n_components: int | None = None,
    variable_fraction: float = 0.8,
    perplexity: float = 30,
    **settings: Any,
) -> None:
    """Divide a preprocessed sample into regions.

    Parameters
    ----------
    method
        A name in `regionwise.regions.METHODS`. `settings` go to that method.
    threads
        "domains" uses them on large slides. They change no label.
    reduction, n_components, variable_fraction, perplexity
        The space that the papers' methods work in; "domains" makes its own.
        By default, 30 principal components of the 80% most variable genes,
        or 6 MNF components of the median-filtered ion images.

    Writes
    ------
    `obs["region"]`: "1", "2", ... by size, or "isolated". Pixels that are flagged in `obs["background"]` are the last.
    `obs["subregion"]`: the finest nested region, such as "1ba". Only "domains" divides its regions.
    `obs["confidence"]`, `obs["boundary"]`, `obsm["region_alternatives"]`: from "domains".
    `uns["regionwise"]["regions"]`: what the method chose, the candidates under "search", and the "tree".
    """
    detect = lookup(regions.METHODS, method)
    require_preprocessed(adata)
    check_number(n_regions, adata.n_obs)
    own, wanted = without_background(adata, n_regions)
    tissue = as_tissue(
        own, method, reduction, n_components, variable_fraction=variable_fraction, perplexity=perplexity, seed=seed
    )
    with parallel.using(threads):
        found = detect(tissue, n_regions=wanted, seed=seed, **settings)
        finish(found, tissue, seed)
    if own is not adata:
        found = with_background(found, is_background(adata))
    n_found = len(np.unique(found.labels[found.labels >= 0]))
    if n_regions and n_found != n_regions:
        shortfall = f"{n_regions} regions were asked for, and {method} gave {n_found}."
        found.facts["note"] = f"{found.facts.get('note', '')} {shortfall}".strip()
    if found.facts.get("note"):
        logger.warning(found.facts["note"])
    store(
        adata, found, {"method": method, "seed": seed, "methods": _described(method, tissue, found, n_regions, n_found)}
    )


def without_background(adata: AnnData, n_regions: int | None) -> tuple[AnnData, int | None]:
    """The tissue's pixels, and the number of regions that is left for them."""
    tissue = ~is_background(adata)
    if tissue.all() or n_regions == 1 or tissue.sum() < (n_regions or 2):
        return adata, n_regions
    return adata[tissue].copy(), n_regions and n_regions - 1


def finish(found: Segmentation, tissue: Tissue, seed: int) -> None:
    """Fill in the tree. For a method that makes none, it is the root alone."""
    found.finish()
    if not found.splits:
        domains.validate(tissue, found, seed)


def store(adata: AnnData, found: Segmentation, facts: dict[str, Any]) -> None:
    clear_regions(adata)
    tree = stored_tree.store(adata, found.splits, cast(Array, found.halves))
    adata.obs = adata.obs.assign(**found.columns)
    if found.alternatives:
        others = {f"regions_{n}": (labels + 1).astype(np.int16) for n, labels in found.alternatives.items()}
        adata.obsm["region_alternatives"] = pd.DataFrame(others, index=adata.obs_names)
    record(adata, "regions", {**facts, **found.facts, "search": found.search, "tree": tree})


def _described(method: str, tissue: Tissue, found: Segmentation, asked: int | None, n_found: int) -> str:
    used, space = regions.METHODS[method], ""
    if "embedding" in vars(tissue) and tissue.reduction != "none":  # only a method that used it has computed it
        space = f", on {tissue.embedding.shape[1]} {reduce.METHODS[tissue.reduction].label} components"
    if "profiles" in vars(tissue) and tissue.smoothed is not None:
        space += f"{' of' if space else ', on'} the 3 x 3 median-filtered ion images"
    if side := found.facts.get("tile_side"):
        space += (
            f", after summing into bins of about {side} x {side} locations, with borders then placed between locations"
        )
    if "threshold" in found.facts:
        number = f"The similarity threshold was {found.facts['threshold']:g}."
    else:
        number = f"Their number ({n_found}) was {'given' if asked == n_found else 'chosen from the data'}."
        number = number if asked in (None, n_found) else f"It gave {n_found} of the {asked} that were asked for."
    nested = (
        " The same was done within each region, and a split was kept if held-out features confirmed it, allowing for "
        "spatial correlation, and if each part had a marker and came back under resampling."
    )
    return f"Regions were found by {used.about or used.label}{space}. {number}{nested * (len(found.splits) > 1)}"


def as_tissue(
    adata: AnnData, method: str = "mist", reduction: str | None = None, n_components: int | None = None, **options: Any
) -> Tissue:
    reduction, default_size = regions.default_space(method, reduction, is_counts(adata))
    return Tissue(
        modelled_values(adata),
        np.asarray(adata.obsm["spatial"], dtype=np.float64),
        is_counts(adata),
        reduction,
        n_components or default_size,
        known_graph=graph_of(adata),
        smoothed=adata.layers.get("smoothed"),
        **options,
    )


def check_number(n_regions: int | None, n_spots: int) -> None:
    if n_regions is not None and not 1 <= n_regions <= n_spots:
        raise InputError(f"cannot make {n_regions} regions of {n_spots} spots")
