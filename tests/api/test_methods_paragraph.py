"""Each stage records what it did, and nothing that it did not."""

import numpy as np
from helpers import as_adata, as_image

import regionwise as rw
from regionwise.report.methods import sentences
from regionwise.simulate.slides import simulate_slide, square_lattice


def said(adata):
    return sentences(adata, adata.uns["regionwise"])


def test_steps_that_are_off_are_not_named_and_small_shares_keep_their_digits():
    values = np.random.default_rng(0).lognormal(0, 1, (400, 5))
    values[1:, 0] = 0
    adata = rw.preprocess(
        as_image(values, 20), mask="none", min_pixel_fraction=0.005, normalisation="none", smooth=False
    )
    rw.detect_regions(adata, "kmeans", n_regions=2, reduction="none")
    assert "under 0.5% of the pixels" in said(adata)
    assert not any(step in said(adata) for step in ("background", "matrix", "ion current", "median", "components"))


def test_only_the_count_filters_and_tests_that_ran_are_named():
    adata = rw.preprocess(as_adata(simulate_slide(square_lattice(12, 12), n_regions=1, n_genes=40)))
    rw.detect_regions(adata)
    rw.find_markers(adata)
    assert "Their number (1) was chosen" in said(adata)
    assert not any(step in said(adata) for step in ("mitochondrial", "compared", "denoised"))


def test_the_words_follow_the_recorded_parameters():
    adata = rw.preprocess(as_adata(simulate_slide(square_lattice(12, 12), n_regions=2, n_genes=60)), min_counts=7)
    rw.detect_regions(adata, "kmeans", n_regions=2, n_components=5)
    rw.find_markers(adata, min_fold_change=2.5)
    for words in ("at least 7 counts", "by k-means, on 5 PCA components", "(2) was given", "fold change above 2.5"):
        assert words in said(adata)
