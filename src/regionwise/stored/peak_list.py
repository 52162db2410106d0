"""An image's list of peaks: their m/z, how exact those are, and their pictures on the tissue."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from regionwise.annotate.isotopes import grid_step
from regionwise.core.arrays import Array, scale_rows, totals
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.core.metadata import recorded
from regionwise.modalities import SPECTRA
from regionwise.stored.dropped import with_dropped
from regionwise.stored.sample import graph_of, is_background, modality_of, raw_values, require_preprocessed

if TYPE_CHECKING:
    from regionwise.annotate.identities import Peaks

_LEAST_PPM = 10
_MOST_PIXELS = 10_000


def masses_of(adata: AnnData) -> Array:
    """NaN for a feature whose name is no number."""
    require_preprocessed(adata)
    if modality_of(adata) is not SPECTRA:
        raise InputError("these data are counts, not spectra; read them with modality='msi' if that is wrong")
    return pd.to_numeric(adata.var_names, errors="coerce").to_numpy(np.float64)


def step_of(adata: AnnData) -> float:
    """In Da: to what the m/z values were rounded or binned."""
    decimals = max((len(name.partition(".")[2].rstrip("0")) for name in adata.var_names), default=0)
    binned = recorded(adata, "read").get("bin_width", 0)
    return max(binned, 10.0**-decimals, grid_step(masses_of(adata)))


def accuracy_of(adata: AnnData) -> float:
    """In ppm: that of a single spectrum, or 0 if the reader could not tell."""
    return recorded(adata, "read").get("ppm", 0)


def gap_tolerance(adata: AnnData, mz: Array) -> Array:
    """In Da: how far the gap between two channels may be off, by the instrument or by their rounded names."""
    return np.maximum(mz * 1e-6 * max(_LEAST_PPM, accuracy_of(adata)), step_of(adata))


def tissue_pixels(adata: AnnData) -> Array:
    """A sample that does not depend on the order of rows. With the background, any two ions of the tissue correlate."""
    pixels, is_flagged = np.lexsort(np.asarray(adata.obsm[Key.spatial]).T), is_background(adata)
    pixels = pixels if is_flagged.all() else pixels[~is_flagged[pixels]]
    return np.random.default_rng(0).permutation(pixels)[:_MOST_PIXELS]


def all_peaks(adata: AnnData) -> tuple["Peaks", pd.Index]:
    """With their names. Those that quality control dropped are among them, since an isotope is often rare."""
    from regionwise.annotate.identities import Peaks

    values, var = with_dropped(adata)
    mz = pd.to_numeric(var.index, errors="coerce").to_numpy(np.float64)
    order, pixels = np.argsort(mz)[: np.count_nonzero(np.isfinite(mz))], tissue_pixels(adata)
    scales = totals(adata.layers[Key.cpm], axis=1) / np.maximum(totals(raw_values(adata), axis=1), 1e-30)
    scales = scales.astype(np.float32)
    neighbours = sparse.csr_matrix(graph_of(adata)[pixels].multiply(~is_background(adata)))
    means = scale_rows(neighbours, 1 / np.maximum(totals(neighbours, axis=1), 1)) @ sparse.diags(scales)
    images = (part.T.tocsr()[order] for part in (scale_rows(values[pixels], scales[pixels]), means @ values))
    return Peaks(mz[order], gap_tolerance(adata, mz[order]), *images), var.index[order]
