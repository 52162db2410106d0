"""Space Ranger output folders: spots, HD bins and segmented cells."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from PIL import Image

from regionwise.arrays import Array
from regionwise.errors import InputError
from regionwise.io.attach import attach_coordinates
from regionwise.io.locate import SpaceRangerFiles, find_space_ranger
from regionwise.io.notes import describe_locations, note
from regionwise.io.readers import Request
from regionwise.io.tenx import read_counts
from regionwise.spatial.neighbours import find_lattice

_VISIUM_SPACING = 100  # micrometres between centres. 10x Genomics advises against scaling by the spots' diameter


def read(folder: Path, request: Request) -> AnnData:
    files = find_space_ranger(folder)
    adata = read_counts(files.matrix)
    factors = _attach_images(adata, files)
    unit = "cells" if files.outlines else "bins" if "bin_size_um" in factors else None
    describe_locations(adata, unit, None if request.coordinates else factors.get("microns_per_pixel"))
    if request.coordinates:
        return adata
    if files.outlines:
        adata.obsm["spatial"] = _cell_centres(files.outlines, adata.obs_names)
    elif files.positions:
        attach_coordinates(adata, folder, files.positions)
        xy = adata.obsm["spatial"][:, :2]
        if not unit and (lattice := find_lattice(xy[np.isfinite(xy).all(axis=1)])).kind == "hexagonal":
            describe_locations(adata, microns_per_unit=_VISIUM_SPACING / lattice.spacing)
    return adata


def read_matrix(path: Path, request: Request) -> AnnData:
    return read_counts([path])


def _attach_images(adata: AnnData, files: SpaceRangerFiles) -> dict[str, Any]:
    """In `uns["spatial"]`, as scanpy lays them out. Returns the scale factors."""
    if not files.scale_factors:
        if files.images:
            note(adata, "The tissue image was left out, since scalefactors_json.json is missing.")
        return {}
    try:
        factors = json.loads(files.scale_factors.read_text(encoding="utf-8-sig"))
        pictures = {name: np.asarray(Image.open(path).convert("RGB")) for name, path in files.images.items()}
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot read the tissue image or its scale in {files.scale_factors.parent}: {error}"
        ) from None
    if pictures:
        adata.uns["spatial"] = {"slide": {"images": pictures, "scalefactors": factors}}
    return factors


def _cell_centres(path: Path, barcodes: pd.Index) -> Array:
    """The centroid of each cell's outline. The barcode `cellid_000000012-1` has the outline with `cell_id` 12."""
    import shapely  # spots and bins do not need it

    def reduced(entry: dict[str, Any]) -> Any:  # while parsing, so that the outlines are never all in memory
        return shapely.geometry.shape(entry).centroid.coords[0] if "coordinates" in entry else entry

    try:
        cells = json.loads(path.read_bytes(), object_hook=reduced)["features"]
        centres = {int(cell["properties"]["cell_id"]): cell["geometry"][:2] for cell in cells}
    except (OSError, ValueError, LookupError, TypeError, shapely.errors.ShapelyError) as error:
        raise InputError(f"{path} is damaged or holds no outlines of cells: {error}") from None
    numbers = pd.to_numeric(barcodes.str.extract(r"(\d+)", expand=False))
    return np.array([centres.get(number, (np.nan, np.nan)) for number in numbers], np.float64)
