"""Null and positive controls for the default marker test, on real slides."""

import numpy as np
import pytest
from scipy import sparse

import regionwise as rw

SLIDES = {
    "H1": "her2st/H1.tsv.gz",
    "crop": "visium_breast_crop/eevee.csv.gz",
    "shallow": "visium_shallow_mouse",
    "melanoma": "melanoma/raw.csv",
}


@pytest.fixture(scope="module")
def slides(data):
    prepared = {name: rw.preprocess(rw.read(data / path)) for name, path in SLIDES.items()}
    for adata in prepared.values():
        rw.detect_regions(adata)
    return prepared


def markers_of(adata, counts, regions):
    changed = adata.copy()
    changed.X, changed.obs["region"] = sparse.csr_matrix(counts, dtype=np.float32), regions
    return rw.find_markers(rw.preprocess(changed, min_counts=1, min_spots=1)).query("marker")


def halves_with_one_thinned(adata, genes, rng):
    counts, is_thinned = adata.X.toarray().astype(int), rng.random(adata.n_obs) < 0.5
    counts[np.ix_(is_thinned, genes)] = rng.binomial(counts[np.ix_(is_thinned, genes)], 1 / 3)
    return markers_of(adata, counts, np.where(is_thinned, "2", "1"))


@pytest.mark.parametrize("name", SLIDES)
def test_depth_alone_makes_no_markers(slides, name):
    adata, rng = slides[name], np.random.default_rng(0)
    assert len(halves_with_one_thinned(adata, np.arange(adata.n_vars), rng)) <= 3
    counts = adata.X.toarray().astype(int)
    redrawn = rng.multinomial(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
    assert len(markers_of(adata, redrawn, adata.obs["region"])) <= 3


@pytest.mark.parametrize("name", SLIDES)
def test_threefold_changes_in_well_detected_genes_are_found(slides, name):
    adata, rng = slides[name], np.random.default_rng(0)
    detected = np.flatnonzero(adata.X.getnnz(axis=0) >= adata.n_obs / 2)
    planted = rng.choice(detected, min(50, len(detected) // 3), replace=False)
    found = halves_with_one_thinned(adata, planted, rng).query("region == '1'")["feature"]
    assert adata.var_names[planted].isin(found).mean() >= 0.9


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("melanoma", {"SPP1", "ATP1A1", "SERPINE2"}),
        ("melanoma", {"MS4A1", "CD79B", "CD52"}),
        ("H1", {"FABP4", "ADIPOQ", "PLIN1"}),
    ],
)
def test_known_markers_lead_one_region(slides, name, known):
    leading = rw.find_markers(slides[name]).query("marker").groupby("region").head(15)
    assert any(known <= genes for genes in leading.groupby("region")["feature"].agg(set))
