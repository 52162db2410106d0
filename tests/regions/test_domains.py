import numpy as np
import pytest
from helpers import LABELLED_SETS, as_adata, read_labelled
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.regions import domains
from regionwise.regions.base import Tissue
from regionwise.simulate.slides import draw_counts, gene_programmes, hexagonal_lattice, simulate_slide

LATTICE = hexagonal_lattice(32, 32)


def test_the_true_number_is_found_four_times_in_five():
    slides = {n: simulate_slide(LATTICE, n_regions=n, n_genes=400, depth=1000, seed=n) for n in range(2, 11)}
    found = [domains.detect(Tissue(slide.counts, LATTICE)).labels.max() + 1 == n for n, slide in slides.items()]
    assert np.mean(found) >= 0.8


def test_a_gradient_of_depth_is_not_a_region():
    rng = np.random.default_rng(0)
    shares, depth = gene_programmes(400, 1, rng).shares, np.geomspace(100, 3000, len(LATTICE))
    counts = draw_counts(np.ones((len(LATTICE), 1)), shares, depth, rng)
    assert domains.detect(Tissue(counts, LATTICE)).labels.max() == 0


def test_mixed_spots_are_marked_and_other_numbers_are_kept():
    slide = simulate_slide(LATTICE, n_genes=300)
    adata = rw.preprocess(as_adata(slide))
    rw.detect_regions(adata)
    purity = slide.weights.max(axis=1)
    assert adata.obs["boundary"][purity < 0.65].mean() > 0.8
    assert adata.obs["boundary"][purity > 0.95].mean() < 0.01
    assert adata.obs["confidence"][purity < 0.65].max() < adata.obs["confidence"].median()
    three = adata.obsm["region_alternatives"]["regions_3"].astype(str)
    rw.detect_regions(adata, n_regions=3)
    assert adata.obs["region"].tolist() == three.tolist()


@pytest.mark.parametrize("shape", [(1, 5), (2, 5), (5, 1), (30, 3)])
def test_tiny_and_constant_samples_are_one_region(shape):
    assert set(domains.detect(Tissue(np.ones(shape, np.float32), LATTICE[: shape[0]], is_counts=False)).labels) == {0}


@pytest.fixture(scope="module")
def labelled(data):
    return [rw.preprocess(read_labelled(data, name)) for name in LABELLED_SETS]


@pytest.mark.parametrize(("given", "least"), [(True, 0.42), (False, 0.38)])
def test_agreement_with_the_experts(labelled, given, least):
    scores, gains = [], []
    for adata in labelled:
        for seed in range(3):
            rw.detect_regions(adata, n_regions=adata.obs["label"].nunique() if given else None, seed=seed)
            spots = adata.obs.dropna(subset="label")
            scores.append(adjusted_rand_score(spots["label"], spots["region"]))
            usual = spots.groupby("region", observed=True)["label"].transform(lambda labels: labels.mode()[0])
            agrees, sure = (
                spots["label"].astype(str) == usual.astype(str),
                spots["confidence"] > spots["confidence"].median(),
            )
            gains.append(agrees[sure].mean() - agrees[~sure].mean())
    assert np.mean(scores) >= least
    assert np.mean(gains) > 0.08


def test_shuffled_tissues_are_one_region(labelled):
    for seed, adata in enumerate(labelled):
        shuffled = np.random.default_rng(seed).permutation(adata.obsm["spatial"])
        assert domains.detect(Tissue(adata.X, shuffled)).labels.max() == 0
