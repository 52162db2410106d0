"""A simulated MALDI image with matrix peaks and off-tissue pixels."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from regionwise.core.arrays import Array
from regionwise.io.imzml_writer import write_imzml
from regionwise.simulate.fields import gaussian_field
from regionwise.simulate.slides import region_weights, square_lattice
from regionwise.spatial.covariance import Covariance

MATRIX_MZ = np.array([409.055, 431.037, 447.011, 545.071, 567.053, 681.087])  # clusters of DHB
_FIELDS = 8


def simulate_image(
    rows: int, columns: int, n_ions: int = 60, n_noise: int = 20, n_regions: int = 3, seed: int = 0
) -> tuple[Array, Array, Iterator[tuple[Array, Array]]]:
    """Pixel positions from 1, their regions (-1 off the tissue), and a stream of centroided spectra."""
    rng, pixels = np.random.default_rng(seed), square_lattice(rows, columns) + 1
    inside = (((pixels - pixels.mean(axis=0)) / (0.46 * np.array([columns, rows]))) ** 2).sum(axis=1) < 1
    labels = np.full(len(pixels), -1)
    labels[inside] = region_weights(pixels[inside], n_regions, rng).argmax(axis=1)
    free_bins = np.setdiff1d(np.arange(4000, 10000), (10 * MATRIX_MZ).astype(int))
    ion_mz = (rng.choice(free_bins, n_ions, replace=False) + rng.uniform(0.3, 0.7, n_ions)) / 10
    levels = rng.lognormal(6, 0.7, n_ions) * np.where(np.arange(n_ions) % (2 * n_regions) == np.c_[:n_regions], 3, 1)
    fields = gaussian_field(rows, columns, Covariance(range=8, sill=0.01), rng, _FIELDS)
    loadings = rng.normal(0, _FIELDS**-0.5, (_FIELDS, n_ions))

    def spectra() -> Iterator[tuple[Array, Array]]:
        for label, field in zip(labels, fields, strict=True):
            tissue = levels[label] * np.exp(field @ loadings) * (label >= 0)
            matrix = np.full(len(MATRIX_MZ), 2000 if label >= 0 else 8000)
            heights = np.concatenate([tissue, matrix, np.full(n_noise, 30)])
            heights *= rng.lognormal(0, 0.2) * rng.lognormal(0, 0.3, len(heights))
            mz = np.concatenate([ion_mz, MATRIX_MZ, rng.uniform(400, 1000, n_noise)]) * rng.normal(
                1, 3e-6, len(heights)
            )
            order = np.argsort(mz)
            order = order[heights[order] > 0]
            yield mz[order], heights[order].astype(np.float32)

    return pixels.astype(int), labels, spectra()


def write_image(path: Path, labels: Path, seed: int, rows: int = 44, columns: int = 56, n_ions: int = 60) -> None:
    pixels, regions, spectra = simulate_image(rows, columns, n_ions, seed=seed)
    write_imzml(path, pixels, spectra)
    truth = pd.DataFrame(pixels, columns=["x", "y"]).assign(label=np.array([*"ABC", "off tissue"])[regions])
    truth.to_csv(labels, sep="\t", index=False)
