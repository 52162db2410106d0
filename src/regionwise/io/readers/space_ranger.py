"""Space Ranger output folders: spots, HD bins and segmented cells."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from PIL import Image

from regionwise.core.arrays import Array
from regionwise.core.errors import InputError
from regionwise.core.keys import Key
from regionwise.io.attach import attach_coordinates
from regionwise.io.layouts import SpaceRangerFiles, space_ranger_files
from regionwise.io.locate import unpacked
from regionwise.io.notes import describe_locations, note
from regionwise.io.positions import positions_in_ids
from regionwise.io.readers import Request
from regionwise.io.tenx import read_counts
from regionwise.spatial.neighbours import find_lattice

_VISIUM_SPACING = 100  # micrometres between centres. 10x Genomics advises against scaling by the spots' diameter


def read(path: Path, request: Request) -> AnnData:
    files = space_ranger_files(path)
    adata = read_counts(files.matrix)
    if request.coordinates and path.is_file():
        return adata
    factors = _attach_images(adata, files)
    unit = "cells" if files.outlines else "bins" if "bin_size_um" in factors else None
    describe_locations(adata, unit, None if request.coordinates else factors.get("microns_per_pixel"))
    if request.coordinates:
        return adata
    if files.outlines:
        adata.obsm[Key.spatial] = _cell_centres(files.outlines, adata.obs_names)
    elif files.positions:
        attach_coordinates(adata, files.positions.parent, files.positions)
        xy = adata.obsm[Key.spatial][:, :2]
        if not unit and (lattice := find_lattice(xy[np.isfinite(xy).all(axis=1)])).kind == "hexagonal":
            describe_locations(adata, microns_per_unit=_VISIUM_SPACING / lattice.spacing)
    elif positions_in_ids(adata.obs_names) is None:
        raise InputError(
            f"the spots of {files.matrix[0]} have no coordinates: no tissue_positions.csv of this sample is beside "
            "it, nor in spatial/. Unpack any archive that holds it, or name a coordinates file"
        )
    return adata


def _attach_images(adata: AnnData, files: SpaceRangerFiles) -> dict[str, Any]:
    """In `uns["spatial"]`, as scanpy lays them out. Returns the scale factors."""
    if not files.scale_factors:
        if files.images:
            note(adata, "The tissue image was left out, since scalefactors_json.json is missing.")
        return {}
    try:
        with unpacked(files.scale_factors) as file:
            factors = json.loads(file.read_bytes())
        pictures = {name: _picture(path) for name, path in files.images.items()}
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot read the tissue image or its scale in {files.scale_factors.parent}: {error}"
        ) from None
    if pictures:
        adata.uns[Key.spatial] = {"slide": {"images": pictures, "scalefactors": factors}}
    return factors


def _picture(path: Path) -> Array:
    with unpacked(path) as file, Image.open(file) as image:
        return np.asarray(image.convert("RGB"))


def _cell_centres(path: Path, barcodes: pd.Index) -> Array:
    """The centroid of each cell's outline. The barcode `cellid_000000012-1` has the outline with `cell_id` 12."""
    import shapely  # spots and bins do not need it

    def reduced(entry: dict[str, Any]) -> Any:  # while parsing, so that the outlines are never all in memory
        return shapely.geometry.shape(entry).centroid.coords[0] if "coordinates" in entry else entry

    try:
        with unpacked(path) as file:
            cells = json.loads(file.read_bytes(), object_hook=reduced)["features"]
        centres = {int(cell["properties"]["cell_id"]): cell["geometry"][:2] for cell in cells}
    except (OSError, ValueError, LookupError, TypeError, shapely.errors.ShapelyError) as error:
        raise InputError(f"{path} is damaged or holds no outlines of cells: {error}") from None
    numbers = pd.to_numeric(barcodes.str.extract(r"(\d+)", expand=False))
    return np.array([centres.get(number, (np.nan, np.nan)) for number in numbers], np.float64)
