"""Several preprocessed samples as one AnnData, on features that are filtered over all of them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.utils import make_index_unique
from scipy import sparse

from regionwise.cohort import absence
from regionwise.cohort.matching import match_genes, match_ions
from regionwise.core.arrays import Array, Sparse, detections, scale_rows, totals
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import record, recorded
from regionwise.genes import Genes
from regionwise.modalities import COUNTS
from regionwise.prepare.counts import counts_per_million
from regionwise.stored.dropped import with_dropped
from regionwise.stored.sample import (
    graph_of,
    is_background,
    is_y_up,
    modality_of,
    raw_values,
    require_preprocessed,
    unit_of,
)


def concatenate(samples: Mapping[str, AnnData]) -> AnnData:
    parts = list(samples.values())
    if len(modalities := set(map(modality_of, parts))) != 1:
        raise InputError("a joint run needs samples that are all transcriptomics or all mass spectrometry")
    for adata in parts:
        require_preprocessed(adata)
        raw_values(adata)
    (modality,), (values, tables) = modalities, zip(*map(with_dropped, parts), strict=True)
    matches = (match_genes if modality is COUNTS else match_ions)(tables)
    matched = [_columns(matrix, columns) for matrix, columns in zip(values, matches.T, strict=True)]
    stacked = sparse.vstack(matched, format="csr")
    if modality is COUNTS:
        is_seen = detections(stacked) >= min(recorded(adata, "qc").get("min_spots", 1) for adata in parts)
        is_measured = _is_measured(values, matched, matches, _names(tables, matches))
        wanted, left_out = is_seen & is_measured, is_seen & ~is_measured
        cpm = counts_per_million(kept := stacked[:, wanted])
    else:
        wanted = np.all([_usable_ions(*sample) for sample in zip(parts, tables, matches.T, strict=True)], axis=0)
        factors = [totals(adata.layers[Key.cpm], axis=1) / totals(adata.X, axis=1).clip(1e-30) for adata in parts]
        left_out, cpm = ~wanted, scale_rows(kept := stacked[:, wanted], np.concatenate(factors))
    if wanted.sum() < 2:
        raise InputError("the samples share fewer than two features; name the genes in the same way in all")

    own = [
        adata.obs.filter(["label", Key.total]).assign(sample=name, spot=adata.obs_names)
        for name, adata in samples.items()
    ]
    obs = pd.concat(own, ignore_index=True).rename(index=str)
    joint = AnnData(kept, obs=obs, var=_names(tables, matches[wanted]), layers={Key.cpm: cpm})
    joint.obs[Key.sample] = pd.Categorical(obs[Key.sample], list(samples))
    if (flagged := np.concatenate([is_background(adata) for adata in parts])).any():
        joint.obs[Key.background] = flagged
    joint.obsm[Key.spatial] = np.vstack([adata.obsm[Key.spatial] for adata in parts])
    commonest = np.argsort(-totals(stacked, axis=0)[left_out], kind="stable")
    record(joint, modality=modality.key, is_joint=True, samples_y_up=np.array(list(map(is_y_up, parts))))
    record(joint, matching={"left_out": _names(tables, matches[left_out][commonest]).index.to_numpy(object)})
    if len(units := set(map(unit_of, parts))) == 1:
        record(joint, unit=units.pop())
    graph_of(joint)
    return joint


def _columns(values: Sparse, columns: Array) -> Sparse:
    """These columns, and zeros for -1."""
    present = np.flatnonzero(columns >= 0)
    ones = np.ones(len(present), np.float32)
    picked = values @ sparse.csr_matrix((ones, (columns[present], present)), shape=(values.shape[1], len(columns)))
    picked.sort_indices()
    return picked


def _is_measured(values: Sequence[Sparse], matched: Sequence[Sparse], matches: Array, var: pd.DataFrame) -> Array:
    """The genes that every sample lists, or certainly has no count of."""
    listed, is_whole = matches.T >= 0, np.array(list(map(absence.lists_what_was_seen, values)))
    if listed.all() or not is_whole.any():
        return np.all(listed, axis=0)
    sums = np.where(listed, [totals(matrix, axis=0) for matrix in matched], np.nan)
    return np.all(listed | absence.certain_zeros(sums, is_whole, pd.notna(Genes(var).current)), axis=0)


def _usable_ions(adata: AnnData, table: pd.DataFrame, columns: Array) -> Array:
    """Not a matrix peak here. An ion that whole spectra lack is zero, and one that a table lacks is unknown."""
    is_matrix = np.append(table.index.isin(recorded(adata, "qc").get("matrix_peaks", [])), False)[columns]
    usable = (columns >= 0) & ~is_matrix
    if recorded(adata, "read").get("whole_spectra") and usable.any():
        first, last = np.flatnonzero(columns >= 0)[[0, -1]]  # beyond them, the instrument may not have looked
        usable[first:last] = ~is_matrix[first:last]
    return usable


def _names(tables: tuple[pd.DataFrame, ...], matches: Array) -> pd.DataFrame:
    """As the first sample that has a feature names it."""
    owner = (matches >= 0).argmax(axis=1)
    starts = np.cumsum([0, *map(len, tables)])
    var = pd.concat(tables).iloc[starts[owner] + matches[np.arange(len(matches)), owner]]
    return var[["gene_id", "symbol"]].set_axis(make_index_unique(pd.Index(var["symbol"].to_numpy())))
