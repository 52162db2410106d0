"""Give a freshly read matrix its coordinates, labels and feature names."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError, examples
from regionwise.core.keys import Key
from regionwise.core.names import set_aside
from regionwise.io import positions, side_tables
from regionwise.io.fields_of_view import SLIDE_PIXELS, describe_cosmx
from regionwise.io.notes import note
from regionwise.io.same_slide import check_same_slide
from regionwise.io.sections import NAMED_AS_SECTIONS
from regionwise.io.text import MISSING, column_key
from regionwise.spatial.tiles import in_windows


def attach_coordinates(adata: AnnData, source: Path, coordinates: Path | None) -> bool:
    """Set `obsm["spatial"]`, with any z, and `obs["in_tissue"]`: from the file, the matrix's columns or its ids.

    Returns whether the coordinates are array indices.
    """
    own = positions.keyed(adata.obs)
    flags = side_tables.tissue_flags(own)
    in_tissue = np.ones(adata.n_obs, bool) if flags is None else flags
    xy, axes, origin = adata.obsm.get(Key.spatial), None, ""
    if xy is None and (axes := positions.coordinate_columns(list(own))):
        xy = own[[*axes, *own.filter(["z"])]].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
        origin = f"the columns {axes[0]!r} and {axes[1]!r}"
    if xy is None:
        xy, origin = positions.positions_in_ids(adata.obs_names), "the spots' ids"

    if coordinates:
        table = side_tables.read_spot_table(coordinates, adata.obs_names)
        rows, _ = side_tables.match_rows(table, adata.obs_names, _grid(adata), coordinates)
        if (flags := side_tables.tissue_flags(table)) is not None:
            # A spot that a selection leaves out is not selected. Any other file must list every spot.
            in_tissue &= np.append(flags, "selected" not in table)[rows]
        if axes := positions.coordinate_columns(list(table)):
            found = side_tables.numbers(table, (*axes, *table.filter(["z"])), coordinates)
            xy = np.vstack([found, np.full(found.shape[1], np.nan)])[rows]
            origin = f"the columns {axes[0]!r} and {axes[1]!r} of {coordinates.name}"
        elif flags is None:
            raise InputError(f"{coordinates} has no x and y columns (it has {examples(table, 8)})")
        if set(positions.ARRAY_COLUMNS) <= set(table) and (rows >= 0).all():
            indices = side_tables.numbers(table, positions.ARRAY_COLUMNS, coordinates)[rows]
            adata.obs[list(positions.ARRAY_COLUMNS)] = indices
        for key in filter(NAMED_AS_SECTIONS.fullmatch, table.columns.difference([*own, "z"])):
            adata.obs[key] = np.append(table[key].astype(str), "")[rows]

    if xy is None:
        raise InputError(
            f"the spots of {source} have no coordinates: add x and y columns, use ids like '7x15', "
            f"or name a coordinates file (the ids are {examples(adata.obs_names)})"
        )
    if origin and not source.is_dir():
        note(adata, f"Coordinates were taken from {origin}.")
    adata.obsm[Key.spatial] = xy if xy.shape[1] == 2 or np.isfinite(xy[:, 2]).any() else xy[:, :2]
    if set(SLIDE_PIXELS) <= set(own) and np.array_equal(own[list(SLIDE_PIXELS)], xy[:, :2]):
        describe_cosmx(adata, own)
    consumed = {name for pair in positions.COORDINATE_COLUMNS for name in pair} | set(positions.TISSUE_COLUMNS)
    adata.obs = adata.obs[[name for name in adata.obs if column_key(str(name)) not in consumed]]
    adata.obs["in_tissue"] = in_tissue
    return axes == positions.ARRAY_COLUMNS


def settle_coordinates(adata: AnnData, source: Path, *, from_array: bool) -> None:
    """Check one section's coordinates, and leave them as true distances in two dimensions."""
    placed, in_tissue = adata.obsm[Key.spatial], adata.obs["in_tissue"].to_numpy()
    xy = placed[:, :2]
    if (lost := in_tissue & ~np.isfinite(xy).all(axis=1)).any():
        raise InputError(
            f"{lost.sum()} of {adata.n_obs} spots have no coordinates in {source}: {examples(adata.obs_names[lost])}"
        )
    if len(np.unique((probes := in_windows(xy[in_tissue])) @ [1, 1j])) < 2 / 3 * len(probes):
        raise InputError(
            f"many spots of {source} share their coordinates with another spot; "
            "if it holds several sections, name them in a column 'section'"
        )
    if placed.shape[1] > 2 and (span := np.nanmax(placed[:, 2]) - np.nanmin(placed[:, 2])):
        note(adata, f"The third coordinate, which spans {span:.3g}, was taken as the section's thickness and ignored.")
    adata.obsm[Key.spatial] = positions.true_distances(xy, list(adata.obs_names[:20]), from_array=from_array)


def _array_positions(adata: AnnData) -> Array | None:
    columns = list(positions.ARRAY_COLUMNS[::-1])
    if set(columns) <= set(adata.obs):
        return adata.obs[columns].to_numpy(np.float64)
    return positions.positions_in_ids(adata.obs_names)


def _grid(adata: AnnData) -> Array | None:
    """The positions by which a side table may name the spots."""
    grid = _array_positions(adata)
    return adata.obsm[Key.spatial][:, :2] if grid is None and Key.spatial in adata.obsm else grid


def read_labels(adata: AnnData, path: Path, preferred: str = "label") -> tuple[pd.Categorical, Array]:
    """Each spot's label in a file (missing where it has none), and which spots the file leaves in the tissue."""
    table = side_tables.read_spot_table(path, adata.obs_names)
    rows, key = side_tables.match_rows(table, adata.obs_names, _grid(adata), path)
    check_same_slide(adata, table, rows, _array_positions(adata), path)
    cells = np.append(
        table[side_tables.label_column(table, key, path, preferred)].astype(object).fillna("").astype(str), ""
    )[rows]
    flags = side_tables.tissue_flags(table)
    in_tissue = np.ones(adata.n_obs, bool) if flags is None else np.append(flags, True)[rows]
    return pd.Categorical([unicodedata.normalize("NFC", cell) or None for cell in cells]), in_tissue


def attach_labels(adata: AnnData, labels: str | Path | None) -> None:
    """Set `obs["label"]` from a file, or from the column of that name; by default, from a column `label`."""
    if labels and Path(labels).is_file():
        found, in_tissue = read_labels(adata, Path(labels))
        adata.obs = set_aside(adata.obs, ["label"]).assign(label=found)
        adata.obs["in_tissue"] &= in_tissue
    elif (column := column_named(adata, str(labels)) if labels else "label") in adata.obs:
        found = as_labels(adata.obs[column])
        adata.obs = set_aside(adata.obs, [] if column == "label" else ["label"]).assign(label=found)
    elif labels:
        raise InputError(f"the labels {str(labels)!r} are neither a file nor a column ({examples(adata.obs, 8)})")


def as_labels(column: pd.Series) -> pd.Categorical:
    """As text, in which a cluster 3.0 is 3, and NA is missing."""
    codes, values = pd.factorize(column)
    texts = [f"{value:.10g}" if isinstance(value, float) else str(value) for value in values]
    return pd.Categorical(
        np.array([*(None if t.casefold() in MISSING else t for t in texts), None], dtype=object)[codes]
    )


def column_named(adata: AnnData, name: str) -> str:
    """In any letter case."""
    return name if name in adata.obs else {column_key(str(own)): own for own in adata.obs}.get(column_key(name), name)
