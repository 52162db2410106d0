"""A simulated slide, written as Space Ranger writes a real one."""

import json
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from regionwise.core.arrays import Array, Sparse
from regionwise.io.tsv import write_tsv
from regionwise.simulate.slides import SimulatedSlide, gene_programmes, hexagonal_lattice, simulate_slide

_PIXELS_PER_SPACING = 100
_LETTERS = "GABCDEFHIJKLMNOP"
_MARGIN = 2
_IMAGE_SIDE = 600


def barcodes(n: int) -> list[str]:
    digits = (
        np.arange(n, dtype=np.uint64)[:, None] * np.uint64(2654435761) >> np.arange(0, 32, 2, dtype=np.uint64)
    ) % 4
    return ["".join(letters) + "-1" for letters in np.array(list("ACGT"))[digits]]


def gene_symbols(marks: Array) -> list[str]:
    """`A17` is raised in the first region, `B3` in the second; `G250` in none."""
    return [f"{_LETTERS[mark + 1]}{gene + 1}" for gene, mark in enumerate(marks)]


def write_matrix(path: Path, counts: Sparse, spots: list[str], symbols: list[str]) -> None:
    features = {
        "id": [f"SIM{gene + 1:011d}" for gene in range(len(symbols))],
        "name": symbols,
        "feature_type": ["Gene Expression"] * len(symbols),
        "genome": ["simulated"] * len(symbols),
    }
    with h5py.File(path, "w") as file:
        matrix = file.create_group("matrix")
        matrix["data"], matrix["indices"], matrix["indptr"] = (
            counts.data.astype(np.int32),
            counts.indices,
            counts.indptr,
        )
        matrix["shape"], matrix["barcodes"] = counts.shape[::-1], np.array(spots, dtype="S")
        for name, values in features.items():
            matrix[f"features/{name}"] = np.array(values, dtype="S")


def write_space_ranger(folder: Path, slide: SimulatedSlide, off_tissue: Array | None = None) -> list[str]:
    """Write the matrix, positions, scale factors and a picture of the tissue. Returns the spots' barcodes."""
    lattice = slide.coordinates if off_tissue is None else np.vstack([slide.coordinates, off_tissue])
    n, ids = len(slide.coordinates), barcodes(len(lattice))
    pixels = (lattice + _MARGIN) * _PIXELS_PER_SPACING
    (folder / "spatial").mkdir(parents=True, exist_ok=True)
    write_matrix(folder / "filtered_feature_bc_matrix.h5", slide.counts, ids[:n], gene_symbols(slide.programmes.marks))
    pd.DataFrame(
        {
            "barcode": ids,
            "in_tissue": (np.arange(len(ids)) < n).astype(int),
            "array_row": np.unique(lattice[:, 1], return_inverse=True)[1],
            "array_col": np.unique(lattice[:, 0], return_inverse=True)[1],
            "pxl_row_in_fullres": pixels[:, 1].round().astype(int),
            "pxl_col_in_fullres": pixels[:, 0].round().astype(int),
        }
    ).to_csv(folder / "spatial/tissue_positions.csv", index=False)
    scale = _IMAGE_SIDE / (pixels.max() + _MARGIN * _PIXELS_PER_SPACING)
    factors = {"tissue_lowres_scalef": scale, "spot_diameter_fullres": 0.55 * _PIXELS_PER_SPACING}
    (folder / "spatial/scalefactors_json.json").write_text(json.dumps(factors))
    _stain(pixels[:n] * scale, slide.labels, scale * _PIXELS_PER_SPACING).save(
        folder / "spatial/tissue_lowres_image.png"
    )
    return ids[:n]


def _stain(points: Array, labels: Array, spacing: float) -> Image.Image:
    """Pink to purple by region, with some grain."""
    grid = np.stack(np.meshgrid(np.arange(_IMAGE_SIDE), np.arange(_IMAGE_SIDE)), axis=-1)
    _, nearest = KDTree(points).query(grid, distance_upper_bound=max(spacing, 1))
    density = gaussian_filter(np.append(0.3 + 0.5 * labels / max(labels.max(), 1), 0)[nearest], spacing / 3)
    density *= 1 + gaussian_filter(np.random.default_rng(0).normal(0, 0.5, density.shape), 1)
    return Image.fromarray((245 - density[..., None] * [110, 190, 90]).clip(0, 255).astype(np.uint8))


def write_demo(folder: Path, labels: Path, gene_sets: Path, seed: int) -> None:
    """An oval section with four regions, its true labels, and gene sets of which one fits each region."""
    rng = np.random.default_rng(seed)
    lattice = hexagonal_lattice(36, 36)
    inside = (((lattice - lattice.mean(axis=0)) / (np.ptp(lattice, axis=0) / 2)) ** 2).sum(axis=1) < 1
    programmes = gene_programmes(600, 4, rng, fold_change=10, marker_share=0.2)
    slide = simulate_slide(lattice[inside], programmes=programmes, seed=seed)
    write_labels(labels, write_space_ranger(folder, slide, lattice[~inside]), slide.labels)

    symbols = np.array(gene_symbols(programmes.marks))
    sets = {
        f"Programme {name}": [*symbols[programmes.marks == region][:30], *rng.choice(symbols, 10)]
        for region, name in enumerate("ABCD")
    }
    sets |= {f"Random set {i + 1}": list(rng.choice(symbols, 40, replace=False)) for i in range(12)}
    gene_sets.write_text("".join("\t".join([term, "simulated", *genes]) + "\n" for term, genes in sets.items()))


def write_labels(path: Path, spots: list[str], labels: Array) -> None:
    write_tsv(pd.DataFrame({"spot": spots, "label": np.array(list(_LETTERS), object)[labels + 1]}), path)
