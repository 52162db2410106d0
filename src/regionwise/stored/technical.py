"""Which regions of an AnnData are probably technical."""

import pandas as pd
from anndata import AnnData

from regionwise.annotate import technical
from regionwise.core.arrays import Array, totals
from regionwise.genes import Genes, symbols_for
from regionwise.io.text import column_key
from regionwise.modalities import SPECTRA
from regionwise.prepare.counts import is_mitochondrial, is_ribosomal
from regionwise.stored.regions import Regions, codes_of
from regionwise.stored.sample import graph_of, is_background, modality_of, modelled_values, raw_values, samples_of

_FIELDS = ("fov", "fov_name", "field_of_view")


def technical_causes(adata: AnnData, regions: Regions) -> dict[str, str]:
    """For each region or subregion that follows something technical, what that is."""
    found: dict[str, str] = {}
    for level in regions.levels:
        labels = codes_of(level.labels, names := regions.present(level))
        labels[is_background(adata)] = -1
        labels, used = pd.factorize(pd.Series(labels).where(labels >= 0), sort=True)
        if len(used) > 1:
            found |= {names[int(used[code])]: cause for code, cause in _causes(adata, labels).items()}
    return found


def _causes(adata: AnnData, labels: Array) -> dict[int, str]:
    found: dict[int, str] = {}
    if modality_of(adata) is SPECTRA:
        is_one_image = samples_of(adata) is None
        return technical.by_acquisition(modelled_values(adata), graph_of(adata), labels) if is_one_image else found
    counts, symbols = raw_values(adata), symbols_for(Genes(adata.var).symbols)
    sums = technical.pseudobulk(counts, labels)
    found |= technical.by_depth(sums, totals(counts, axis=1), labels)
    for column in (name for name in adata.obs if column_key(str(name)) in _FIELDS):
        found |= technical.by_fields(pd.factorize(adata.obs[column])[0], graph_of(adata), labels)
    kinds = {"mitochondrial RNA": is_mitochondrial(symbols), "ribosomal RNA": is_ribosomal(symbols)}
    return found | technical.by_genes(sums, kinds)
