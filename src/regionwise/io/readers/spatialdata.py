"""The table of a SpatialData zarr store. Its images, labels and transcripts are never opened."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import zarr
from anndata import AnnData

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.io.layouts import zarr_table
from regionwise.io.notes import describe_axes, note
from regionwise.io.readers import Request
from regionwise.io.readers.h5ad import from_group, stored_coordinates
from regionwise.io.transformations import plane_transform, transformed


def read(path: Path, request: Request) -> AnnData:
    table = zarr_table(path)
    try:
        group = zarr.open_group(table, mode="r", use_consolidated=False)
        adata, uns = from_group(group, path, request)
    except InputError:
        raise
    except (OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{table} is damaged or is not an AnnData table: {error}") from None
    links = uns.get("spatialdata_attrs", {})
    elements, instances = (adata.obs.get(links.get(key)) for key in ("region_key", "instance_key"))
    if "global" in adata.obsm:  # for CosMx, "spatial" holds only within a field of view
        adata.obsm[Key.spatial] = adata.obsm.pop("global")
        adata.obsm[Key.spatial] = stored_coordinates(adata, path)
    elif elements is not None:
        if elements.nunique() > 1 and "section" not in adata.obs:
            adata.obs["section"] = elements
        if not request.coordinates:
            _place(adata, table.absolute().parents[1], elements, instances)
    if "var" not in group:
        note(adata, "The table does not name its features, so they are numbered.")
    return adata


def _place(adata: AnnData, store: Path, elements: pd.Series, instances: pd.Series) -> None:
    """At the shapes that the table describes, as the store's transformations place them."""
    own = adata.obsm.get(Key.spatial)
    placed = np.full((adata.n_obs, 2), np.nan) if own is None else own.copy()
    for element, rows in elements.groupby(elements, observed=True).indices.items():
        shapes = store / "shapes" / Path(str(element)).name
        if not (shapes / "shapes.parquet").is_file():
            if own is None:
                raise InputError(
                    f"the table of {store} has no obsm['spatial'], and the store has no shapes {element!r}"
                )
            continue
        matrix = _transformation(shapes)
        if own is None:
            placed[rows] = transformed(_centroids(shapes, instances.iloc[rows]), matrix)
        elif not np.allclose(matrix, np.eye(2, 3)) and _are_at(own[rows, :2], _centroids(shapes, instances.iloc[rows])):
            if len(rows) == adata.n_obs and _only_changes_unit(matrix):  # micrometres stay micrometres
                describe_axes(adata, to_image=matrix)
            else:
                placed[rows, :2] = transformed(own[rows, :2], matrix)
    adata.obsm[Key.spatial] = placed


def _transformation(shapes: Path) -> Array:
    """To the coordinate system "global", or else to the first that the element has."""
    if not any((shapes / name).is_file() for name in ("zarr.json", ".zattrs")):
        return np.eye(2, 3)
    try:
        attributes: Any = zarr.open_group(shapes, mode="r", use_consolidated=False).attrs
        listed = attributes.get("coordinateTransformations") or [{"type": "identity"}]
        chosen = next((step for step in listed if _output(step) == "global"), listed[0])
        return plane_transform(chosen, attributes.get("axes", ("x", "y")))
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"cannot apply the transformation of {shapes}: {error}") from None


def _output(step: dict[str, Any]) -> Any:
    system = step.get("output")
    return system.get("name") if isinstance(system, dict) else system


def _only_changes_unit(matrix: Array) -> bool:
    scale = matrix[0, 0]
    return bool(scale > 0 and scale != 1 and np.allclose(matrix[:, :2] / scale, np.eye(2), atol=0.001))


def _are_at(xy: Array, centroids: Array) -> bool:
    """A table's own coordinates belong to no stated system. They are the shapes' if they lie where those do."""
    gaps = np.linalg.norm(xy - centroids, axis=1)
    gaps = gaps[np.isfinite(gaps)]
    return bool(len(gaps) and np.median(gaps) <= 0.05 * np.nanstd(centroids, axis=0).max())


def _centroids(shapes: Path, instances: pd.Series) -> Array:
    import shapely  # most tables hold their own coordinates

    geometry = pd.read_parquet(shapes / "shapes.parquet")["geometry"]
    centres = shapely.centroid(shapely.from_wkb(geometry.to_numpy()))
    known = pd.DataFrame({"x": shapely.get_x(centres), "y": shapely.get_y(centres)}, geometry.index.astype(str))
    return known.reindex(instances.astype(str)).to_numpy()
