"""Which regions of an AnnData are probably technical."""

import pandas as pd
from anndata import AnnData

from regionwise.annotate import technical
from regionwise.api import stored_tree
from regionwise.api.state import codes_of, graph_of, is_background, is_counts, modelled_values, raw_values
from regionwise.arrays import Array, totals
from regionwise.genes import Genes, symbols_for
from regionwise.io.text import column_key
from regionwise.prepare.counts import is_mitochondrial, is_ribosomal

_FIELDS = ("fov", "fov_name", "field_of_view")


def technical_causes(adata: AnnData) -> dict[str, str]:
    """For each region or subregion that follows something technical, what that is."""
    found, nodes = dict[str, str](), stored_tree.nodes(adata)
    for level in stored_tree.levels(adata):
        present = set(map(str, level.unique()))
        names = [name for name in nodes["region"] if name in present]
        labels = codes_of(level, names)
        labels[is_background(adata)] = -1
        labels, used = pd.factorize(pd.Series(labels).where(labels >= 0), sort=True)
        if len(used) > 1:
            found |= {names[int(used[code])]: cause for code, cause in _causes(adata, labels).items()}
    return found


def _causes(adata: AnnData, labels: Array) -> dict[int, str]:
    found: dict[int, str] = {}
    samples = adata.obs["sample"] if adata.uns.get("regionwise", {}).get("is_joint") else None
    if not is_counts(adata):
        return technical.by_acquisition(modelled_values(adata), graph_of(adata), labels) if samples is None else found
    counts, symbols = raw_values(adata), symbols_for(Genes(adata.var).symbols)
    sums = technical.region_sums(counts, labels)
    found |= technical.by_depth(sums, totals(counts, axis=1), labels)
    for column in (name for name in adata.obs if column_key(str(name)) in _FIELDS):
        found |= technical.by_fields(pd.factorize(adata.obs[column])[0], graph_of(adata), labels)
    kinds = {"mitochondrial RNA": is_mitochondrial(symbols), "ribosomal RNA": is_ribosomal(symbols)}
    return found | technical.by_genes(sums, kinds)
