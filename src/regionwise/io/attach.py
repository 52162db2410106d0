"""Give a freshly read matrix its coordinates, labels and feature names."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.utils import make_index_unique

from regionwise.arrays import Array
from regionwise.errors import InputError, examples
from regionwise.io import positions, side_tables
from regionwise.io.text import column_key

_ENSEMBL_ID = re.compile(r"ENS[A-Z]*G\d+(\.\d+)?")


def attach_coordinates(adata: AnnData, source: Path, coordinates: Path | None) -> None:
    """Set `obsm["spatial"]` and `obs["in_tissue"]`: from the coordinates file, the matrix's columns or its ids."""
    own = adata.obs.rename(columns=lambda name: column_key(str(name)))
    own = own.loc[:, ~own.columns.duplicated()]
    flags = side_tables.tissue_flags(own)
    in_tissue = np.ones(adata.n_obs, bool) if flags is None else flags
    xy = adata.obsm.get("spatial")
    axes = None
    if xy is None and (axes := positions.coordinate_columns(list(own))):
        xy = own[list(axes)].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    if xy is None:
        xy = positions.positions_in_ids(adata.obs_names)

    if coordinates:
        table = side_tables.read_spot_table(coordinates)
        rows, _ = side_tables.match_rows(table, adata.obs_names, _grid(adata), coordinates)
        if (flags := side_tables.tissue_flags(table)) is not None:
            # A spot that a selection leaves out is not selected. Any other file must list every spot.
            in_tissue &= np.append(flags, "selected" not in table)[rows]
        if axes := positions.coordinate_columns(list(table)):
            xy = np.vstack([side_tables.numbers(table, axes, coordinates), [np.nan, np.nan]])[rows]
        elif flags is None:
            raise InputError(f"{coordinates} has no x and y columns (it has {examples(table, 8)})")
        if set(positions.ARRAY_COLUMNS) <= set(table) and (rows >= 0).all():
            indices = side_tables.numbers(table, positions.ARRAY_COLUMNS, coordinates)[rows]
            adata.obs[list(positions.ARRAY_COLUMNS)] = indices

    if xy is None:
        raise InputError(
            f"the spots of {source} have no coordinates: add x and y columns, use ids like '7x15', "
            f"or name a coordinates file (the ids are {examples(adata.obs_names)})"
        )
    lost = in_tissue & ~np.isfinite(xy).all(axis=1)
    if lost.any():
        raise InputError(
            f"{lost.sum()} of {adata.n_obs} spots have no coordinates in {coordinates or source}: "
            f"{examples(adata.obs_names[lost])}"
        )
    if adata.n_obs > 1 and len(np.unique(xy[in_tissue], axis=0)) < in_tissue.sum() / 2:
        raise InputError(f"most spots of {coordinates or source} share their coordinates with another spot")
    from_array = axes == positions.ARRAY_COLUMNS
    adata.obsm["spatial"] = positions.true_distances(xy, list(adata.obs_names), from_array=from_array)
    consumed = {name for pair in positions.COORDINATE_COLUMNS for name in pair} | set(positions.TISSUE_COLUMNS)
    adata.obs = adata.obs[[name for name in adata.obs if column_key(str(name)) not in consumed]]
    adata.obs["in_tissue"] = in_tissue


def _grid(adata: AnnData) -> Array | None:
    """The array positions by which a side table may name the spots."""
    columns = list(positions.ARRAY_COLUMNS[::-1])
    if set(columns) <= set(adata.obs):
        return adata.obs[columns].to_numpy(np.float64)
    in_ids = positions.positions_in_ids(adata.obs_names)
    return adata.obsm.get("spatial") if in_ids is None else in_ids


def read_labels(adata: AnnData, path: Path) -> tuple[pd.Categorical, Array]:
    """Each spot's label in a file (missing where it has none), and which spots the file leaves in the tissue."""
    table = side_tables.read_spot_table(path)
    rows, key = side_tables.match_rows(table, adata.obs_names, _grid(adata), path)
    cells = np.append(table[side_tables.label_column(table, key, path)].astype(str), "")[rows]
    flags = side_tables.tissue_flags(table)
    in_tissue = np.ones(adata.n_obs, bool) if flags is None else np.append(flags, True)[rows]
    return pd.Categorical([cell or None for cell in cells]), in_tissue


def attach_labels(adata: AnnData, labels: str | Path) -> None:
    """Set `obs["label"]` from a file, or from the column of that name."""
    columns = {column_key(str(name)): name for name in adata.obs}
    if Path(labels).is_file():
        adata.obs["label"], in_tissue = read_labels(adata, Path(labels))
        adata.obs["in_tissue"] &= in_tissue
    elif column := (labels if labels in adata.obs else columns.get(column_key(str(labels)))):
        cells = adata.obs[column].astype(object)
        adata.obs["label"] = pd.Categorical(cells.astype(str).where(cells.notna() & (cells != "")))
    else:
        raise InputError(f"the labels {str(labels)!r} are neither a file nor a column ({examples(adata.obs, 8)})")


def name_features(adata: AnnData, gene_map: Path | None) -> None:
    """Keep `gene_id` and `symbol`, and index by symbol. A repeated symbol gets a suffix: `TBCE`, `TBCE-1`."""
    if "gene_id" not in adata.var:
        adata.var["gene_id"], adata.var["symbol"] = zip(*map(_id_and_symbol, adata.var["symbol"]), strict=True)
    ids, symbols = list(adata.var["gene_id"]), list(adata.var["symbol"])
    if gene_map:
        known = side_tables.read_gene_map(gene_map, ids)
        symbols = [known.get(side_tables.unversioned(i), symbol) for i, symbol in zip(ids, symbols, strict=True)]
    adata.var = pd.DataFrame({"gene_id": ids, "symbol": symbols}, index=make_index_unique(pd.Index(symbols)))


def plain_masses(names: pd.Series) -> pd.Series:
    """`400,12`, `X400.12` and `m/z 400.12` all become `400.12`."""
    return names.str.replace(r"(?i)^(?:x|m[/._]?z[ _.]?)?(\d+)[.,](\d+)$", r"\1.\2", regex=True)


def _id_and_symbol(name: str) -> tuple[str, str]:
    """Split a header such as `PSME2 ENSG00000100911`. Any other name is its own id."""
    found = _ENSEMBL_ID.search(name)
    symbol = (name[: found.start()] + name[found.end() :]).strip(" _|:.()") if found else ""
    return (found[0], symbol) if found and symbol else (name, name)
