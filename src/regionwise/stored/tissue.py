"""A sample as the region methods take it, and the embedding that they leave in it."""

from typing import Any

import numpy as np
from anndata import AnnData

from regionwise import regions
from regionwise.core.arrays import Array, dense
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.regions.base import Embedding, Tissue
from regionwise.regions.domains.embedding import Embedded
from regionwise.stored.sample import apart, graph_of, modality_of, modelled_values, samples_of


def as_tissue(
    adata: AnnData, method: str = "mist", reduction: str | None = None, n_components: int | None = None, **options: Any
) -> Tissue:
    modality = modality_of(adata)
    reduction, default_size = modality.default_space(regions.METHODS[method], reduction)
    shared = {"known_graph": graph_of(adata), "smoothed": adata.layers.get(Key.smoothed), "samples": samples_of(adata)}
    return Tissue(
        modelled_values(adata), apart(adata), modality, reduction, n_components or default_size, **shared, **options
    )


def representation(adata: AnnData, key: str | None) -> Array | None:
    if key is None:
        return None
    if key not in adata.obsm:
        raise InputError(f"the data have no obsm[{key!r}] (they have {examples(adata.obsm, 8)})")
    if not np.isfinite(scores := np.asarray(dense(adata.obsm[key]), np.float32).reshape(adata.n_obs, -1)).all():
        raise InputError(f"obsm[{key!r}] has missing or infinite values")
    return scores


def embedded_whole(adata: AnnData, seed: int, use_rep: str | None = None) -> Embedded:
    """With any background, since the user may paint that too. A stored embedding is used if it is of every location."""
    is_stored = Key.embedding in adata.obsm and np.isfinite(adata.obsm[Key.embedding]).all()
    given = representation(adata, use_rep or (Key.embedding if is_stored else None))
    return Embedded(as_tissue(adata, representation=given), seed)


def store_embedding(adata: AnnData, embedding: Embedding, rows: Array) -> None:
    """`rows` flags the locations that were embedded. The others get NaN."""
    adata.uns.pop(Key.embedding, None)
    for key in (Key.embedding, Key.embedding_bins):
        adata.obsm.pop(key, None)
    if embedding.bins is None:
        adata.obsm[Key.embedding] = np.full((adata.n_obs, embedding.scores.shape[1]), np.nan, np.float32)
        adata.obsm[Key.embedding][rows] = embedding.scores
    else:
        adata.uns[Key.embedding] = embedding.scores
        adata.obsm[Key.embedding_bins] = embedding.bins.astype(np.int32)[:, None]
