"""The table of a SpatialData zarr store. Its images, labels and transcripts are never opened."""

import warnings
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
import zarr
from anndata import AnnData

from regionwise.arrays import Array
from regionwise.errors import InputError
from regionwise.io.layouts import zarr_table
from regionwise.io.notes import note
from regionwise.io.readers import Request
from regionwise.io.readers.h5ad import from_anndata
from regionwise.limits import check_input_size


def read(path: Path, request: Request) -> AnnData:
    table = zarr_table(path)
    try:
        group = zarr.open_group(table, mode="r", use_consolidated=False)
        if "X" in group:
            matrix: Any = group["X"]
            check_input_size(*(matrix.shape if isinstance(matrix, zarr.Array) else matrix.attrs["shape"]))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", anndata.ImplicitModificationWarning)
            stored = anndata.read_zarr(group)
    except InputError:
        raise
    except (OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{table} is damaged or is not an AnnData table: {error}") from None
    links = stored.uns.get("spatialdata_attrs", {})
    elements, instances = (stored.obs.get(links.get(key)) for key in ("region_key", "instance_key"))
    if "global" in stored.obsm:  # for CosMx, "spatial" holds only within a field of view
        stored.obsm["spatial"] = stored.obsm.pop("global")
    elif elements is not None:
        if elements.nunique() > 1 and "section" not in stored.obs:
            stored.obs["section"] = elements
        if "spatial" not in stored.obsm and not request.coordinates:
            stored.obsm["spatial"] = _centroids(table.absolute().parents[1], elements, instances)
    adata = from_anndata(stored, path, request)
    if "var" not in group:
        note(adata, "The table does not name its features, so they are numbered.")
    return adata


def _centroids(store: Path, elements: pd.Series, instances: pd.Series) -> Array:
    import shapely  # most tables hold their own coordinates

    xy = np.full((len(elements), 2), np.nan)
    for element, rows in elements.groupby(elements, observed=True).indices.items():
        file = store / "shapes" / Path(str(element)).name / "shapes.parquet"
        if not file.is_file():
            raise InputError(f"the table of {store} has no obsm['spatial'], and the store has no shapes {element!r}")
        shapes = pd.read_parquet(file)["geometry"]
        centres = shapely.centroid(shapely.from_wkb(shapes.to_numpy()))
        known = pd.DataFrame({"x": shapely.get_x(centres), "y": shapely.get_y(centres)}, shapes.index.astype(str))
        xy[rows] = known.reindex(instances.iloc[rows].astype(str))
    return xy
