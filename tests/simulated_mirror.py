"""Small simulated files under the names, and in the formats, of every download of config/paper.yaml."""

import shutil
import struct

import numpy as np
import pandas as pd

from regionwise.io.imzml_writer import write_imzml
from regionwise.simulate.slides import draw_counts, gene_programmes, hexagonal_lattice, simulate_slide, square_lattice
from regionwise.simulate.spectra import simulate_image
from regionwise.simulate.visium import gene_symbols, write_space_ranger

PROGRAMMES = gene_programmes(150, 3, np.random.default_rng(0), fold_change=5, marker_share=0.15)
GENES = gene_symbols(PROGRAMMES.marks)
# The paper's example genes stand in for markers of the first region.
for gene, name in zip(
    np.flatnonzero(PROGRAMMES.marks == 0), ["SFRP1", "Cldn11", "Arhgef10", "Gfap", "Aqp4"], strict=False
):
    GENES[gene] = name
GENES[PROGRAMMES.shares.min(axis=0).argmax()] = "GAPDH"
AREAS = ["CTXsp", "OLF", "AUD", "RSP", "TH", "HY"]  # two for each cluster of the cortex, and two outside it
RAISED_IN_DISEASE = {"Clu": (0, 1), "Hap1": (0,), "Sez6": (1,)}
MASK_ION = 848.556


def write_mirror(mirror, names):
    for name in names:
        (mirror / name).parent.mkdir(parents=True, exist_ok=True)
    for seed, name in enumerate(["melanoma", "prostate"]):
        slide = simulate_slide(square_lattice(15, 15), programmes=PROGRAMMES, depth=4000, seed=seed)
        _table(slide.counts, slide.coordinates, GENES).to_csv(mirror / name / "raw.csv")
    _mouse_brains(mirror)
    layers = []
    for seed, name in enumerate(name for name in names if name.endswith("_filtered_feature_bc_matrix.h5")):
        layers += _visium(mirror / name, seed)
    pd.concat(layers).to_csv(mirror / "dlpfc/barcode_level_layer_map.tsv", sep="\t", header=False, index=False)
    sets = "".join("\t".join([f"Set {k}", "", *np.array(GENES)[PROGRAMMES.marks == k]]) + "\n" for k in range(3))
    for name in (name for name in names if name.endswith(".gmt")):
        (mirror / name).write_text(sets)
    pixels, regions, spectra = simulate_image(18, 22)
    write_imzml(mirror / "bladder/HR2MSImouseurinarybladderS096.imzML", pixels, map(_with_mask_ion, regions, spectra))


def _table(counts, xy, genes):
    ids, columns = [f"{x:.0f}x{y:.0f}" for x, y in xy], [f"{gene} ENSG{i:011d}" for i, gene in enumerate(genes)]
    return pd.DataFrame(counts.toarray().astype(int), ids, columns)


def _mouse_brains(mirror):
    rng, xy, spots = np.random.default_rng(0), square_lattice(18, 18), []
    area = xy[:, 0].astype(int) // 3
    for folder, section in {"mouse_wt": "B06_E1", "mouse_ad": "N06_D2"}.items():
        shares = np.hstack([PROGRAMMES.shares, np.full((3, 3), 0.004)])
        for column, clusters in enumerate(RAISED_IN_DISEASE.values(), start=len(GENES)):
            shares[clusters, column] *= 3 if folder == "mouse_ad" else 1
        counts = draw_counts(np.eye(3)[area // 2], shares / shares.sum(axis=1)[:, None], np.full(len(xy), 3e3), rng)
        _table(counts, xy, [*GENES, *RAISED_IN_DISEASE]).to_csv(mirror / folder / "raw.csv")
        places = pd.DataFrame(xy.astype(int), columns=["coord_X", "coord_Y"])
        spots.append(places.assign(SampleID=section, AT=np.array(AREAS)[area]))
    pd.concat(spots).to_csv(mirror / "mouse_alzheimer/spot_metadata.tsv", sep="\t", index=False)


def _visium(matrix, seed):
    """10x's own samples come with an archive, and the cortex's with positions and layers."""
    name, folder = matrix.name.removesuffix("_filtered_feature_bc_matrix.h5"), matrix.with_suffix("")
    slide = simulate_slide(hexagonal_lattice(15, 15), programmes=PROGRAMMES, depth=4000, seed=seed)
    spots = write_space_ranger(folder, slide)
    (folder / "filtered_feature_bc_matrix.h5").rename(matrix)
    if matrix.parent.name == "10x":
        shutil.make_archive(matrix.parent / f"{name}_spatial", "gztar", folder, "spatial")
        return []
    positions = pd.read_csv(folder / "spatial/tissue_positions.csv")
    positions.to_csv(matrix.parent / name / "tissue_positions_list.txt", header=False, index=False)
    return [pd.DataFrame({"spot": spots, "section": name, "layer": [f"L{k + 1}" for k in slide.labels]})]


def _with_mask_ion(region, spectrum):
    mz, heights = spectrum
    place = np.searchsorted(mz, MASK_ION)
    return (mz, heights) if region < 0 else (np.insert(mz, place, MASK_ION), np.insert(heights, place, 500))


def write_tumour(path, n_peaks=30):
    """An Analyze 7.5 image of five stripes, as profiles with a peak at every fourth point."""
    rng, stripe = np.random.default_rng(0), square_lattice(12, 20)[:, 0].astype(int) // 4
    profiles = np.zeros((len(stripe), 4 * n_peaks), "<i2")
    profiles[:, 2::4] = rng.poisson(rng.uniform(100, 400, (5, n_peaks))[stripe])
    header = bytearray(348)
    struct.pack_into("<i", header, 0, 348)
    struct.pack_into("<4h", header, 40, 4, 4 * n_peaks, 20, 12)
    struct.pack_into("<h", header, 70, 4)
    path.with_suffix(".hdr").write_bytes(header)
    (200.05 + np.arange(4 * n_peaks) / 2).astype("<f4").tofile(path.with_suffix(".t2m"))
    profiles.tofile(path)
