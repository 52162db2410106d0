"""Any supported input, as an AnnData of locations x features."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from anndata import AnnData

from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.core.metadata import record
from regionwise.io import attach, feature_names, sections
from regionwise.io.features import keep_genes
from regionwise.io.notes import describe_locations, forget_axes, note
from regionwise.io.readers import Request, reader_for, source_files
from regionwise.modalities import BY_KEY
from regionwise.prepare.checks import check_values

AnyPath = str | PathLike[str]


def read(
    path: AnyPath,
    *,
    modality: str | None = None,
    coordinates: AnyPath | None = None,
    labels: AnyPath | None = None,
    gene_map: AnyPath | None = None,
    section: str | int | None = None,
    microns_per_unit: float | None = None,
    **binning: Any,
) -> AnnData:
    """Read a platform's output, an `.h5ad`, a SpatialData store, or a table of counts or peaks.

    The platforms are Space Ranger, Xenium, MERSCOPE, CosMx and Stereo-seq; for spectra, imzML and Analyze 7.5.

    Parameters
    ----------
    path
        The file or folder. Of a folder that holds several samples, name one by its file of counts.
    modality
        "st" or "msi". Needed only for a table or an `.h5ad` of MSI peaks.
    coordinates
        A table of x and y, keyed by spot id or array position. Its `in_tissue` or `selected` column marks the tissue.
    labels
        A table keyed in the same way, or the name of a column of the input. No method sees the labels.
    gene_map
        A table of gene ids and symbols.
    section
        One section of a file that holds several. It is ignored for a file that holds one.
    microns_per_unit
        The length of one unit of the coordinates, where the format does not give it.
    binning
        For Stereo-seq, the `bin_size` in nanoballs. By default a file of cells gives cells, and any other bins of 50.
        For spectra, which by default are aligned at their own mass accuracy: a `bin_width` in Da, or `align_ppm`;
        `centroided` to overrule the file; and for profiles the
        `window` and `min_snr` of the peak search.

    Returns
    -------
    Every spot of the input: sparse `X`, `obsm["spatial"]`, `obs["in_tissue"]`, `var["gene_id"]` and
    `var["symbol"]`; `obs["label"]` given labels; `uns["spatial"]` given a tissue image.
    Coordinates keep the input's unit, whose length is `uns["regionwise"]["microns_per_unit"]` where it is known.

    Examples
    --------
    >>> adata = rw.read("slide", labels="labels.tsv")
    """
    source = Path(path)
    source_files(source)
    reader, coordinates_file = reader_for(source), Path(coordinates) if coordinates else None
    modality = modality or reader.modality or "st"
    if modality not in BY_KEY or (modality == "st" and reader.modality == "msi"):
        raise InputError(f"{source} cannot be read with the modality {modality!r}; use 'st' or, for spectra, 'msi'")
    if wrong := [name for name in binning if (name == "bin_size") == (reader.modality == "msi") or not reader.settings]:
        raise InputError(f"{examples(wrong)} cannot apply to {source}; only spectra and Stereo-seq files are binned")
    if microns_per_unit is not None and not microns_per_unit > 0:
        raise InputError(f"microns_per_unit is {microns_per_unit}, but must be above 0")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*names are not unique")
        adata = keep_genes(reader.load()(source, Request(BY_KEY[modality], coordinates_file, binning)))
        as_read = adata.obsm.get(Key.spatial)
        if 0 in adata.shape:
            raise InputError(f"{source} holds {adata.n_obs} spots and {adata.n_vars} features")
        from_array = attach.attach_coordinates(adata, source, coordinates_file)
        if as_read is not None and not np.array_equal(as_read, adata.obsm[Key.spatial], equal_nan=True):
            forget_axes(adata)  # the user's coordinates have their own unit
        chosen = sections.choose(adata, adata.obsm[Key.spatial], None if section is None else str(section), source)
        if not chosen.all():
            adata = adata[chosen].copy()
            note(adata, f"Only the section {str(section)!r} was read.")
    sections.keep_own_image(adata, was_part=not chosen.all())
    if adata.obs_names.has_duplicates:
        raise InputError(f"{source} repeats the spot {examples(adata.obs_names[adata.obs_names.duplicated()])}")
    adata.X.sum_duplicates()
    adata.X.eliminate_zeros()
    check_values(adata.X, source, BY_KEY[modality])

    attach.settle_coordinates(adata, coordinates_file or source, from_array=from_array)
    describe_locations(adata, microns_per_unit=microns_per_unit)
    if modality == "msi":
        adata.var["symbol"] = feature_names.plain_masses(adata.var["symbol"])
    feature_names.name_features(adata, Path(gene_map) if gene_map else None)
    attach.attach_labels(adata, str(labels) if labels else None)
    record(adata, modality=modality, source=source.name)
    return adata
