from itertools import islice

import numpy as np
import pandas as pd
import pytest
from helpers import LABELLED_SETS, as_adata, read_labelled
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.modalities import COUNTS, SPECTRA
from regionwise.prepare.counts import expected_log
from regionwise.regions import domains
from regionwise.regions.base import Tissue
from regionwise.regions.domains import kmeans
from regionwise.regions.domains.parameters import DEFAULTS
from regionwise.simulate.cells import simulate_cells
from regionwise.simulate.slides import (
    draw_counts,
    gene_programmes,
    hexagonal_lattice,
    simulate_slide,
    square_lattice,
    uneven_depth,
)
from regionwise.stored.tissue import as_tissue
from regionwise.studies.benchmarks.regions import merged_by_label, true_labels
from regionwise.studies.benchmarks.stability import steadiness

LATTICE = hexagonal_lattice(32, 32)


def test_the_true_number_is_found_four_times_in_five():
    slides = {n: simulate_slide(LATTICE, n_regions=n, n_genes=400, depth=1000, seed=n) for n in range(2, 11)}
    found = [domains.detect(Tissue(slide.counts, LATTICE, COUNTS)).labels.max() + 1 == n for n, slide in slides.items()]
    assert np.mean(found) >= 0.8


@pytest.mark.parametrize(("n_genes", "theta"), [(400, 10), (400, 1), (9000, 1e6)])
def test_a_gradient_of_depth_is_not_a_region(n_genes, theta):
    rng = np.random.default_rng(0)
    shares, depth = gene_programmes(n_genes, 1, rng).shares, np.geomspace(100, 3000, len(LATTICE))
    counts = draw_counts(np.ones((len(LATTICE), 1)), shares, depth, rng, theta)
    assert domains.detect(Tissue(counts, LATTICE, COUNTS)).labels.max() == 0


def test_a_strong_region_on_a_hundredth_of_the_slide_is_found():
    found = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        island = np.argsort(np.argsort(np.hypot(*(LATTICE - rng.choice(LATTICE)).T))) < 10
        shares = gene_programmes(2000, 1, rng).shares * np.where([[0], [1]] * (np.arange(2000) < 100), 20, 1)
        shares /= shares.sum(axis=1, keepdims=True)
        counts = draw_counts(np.eye(2)[island.astype(int)], shares, uneven_depth(LATTICE, 1000, rng), rng)
        found.append(adjusted_rand_score(island, domains.detect(Tissue(counts, LATTICE, COUNTS)).labels) > 0.8)
    assert np.mean(found) >= 0.9


def test_the_expected_log_of_a_count_equals_scipys():
    means = np.array([0.01, 2, 50, 400])
    expected = [stats.poisson(mean).expect(lambda count: np.log1p(3 * count), ub=2000) for mean in means]
    np.testing.assert_allclose(expected_log(means, 3), expected, rtol=0.01)


def test_the_starts_are_as_good_as_scikit_learns():
    points = np.random.default_rng(0).normal(size=(7, 5)).repeat(80, axis=0) * 2
    points += np.random.default_rng(1).normal(size=points.shape)
    labels = kmeans.nearest(points, next(islice(kmeans.by_splitting(points, DEFAULTS), 6, None)))
    inertia = sum(((points[labels == k] - points[labels == k].mean(axis=0)) ** 2).sum() for k in range(7))
    assert inertia < 1.01 * KMeans(7, n_init=10, random_state=0).fit(points).inertia_


def cores(n, gap):
    """Equally distinct squares of 9 x 9 spots."""
    rng, labels, across = np.random.default_rng(0), np.arange(n).repeat(81), int(np.ceil(np.sqrt(n)))
    xy = np.tile(square_lattice(9, 9), (n, 1)) + np.column_stack(np.divmod(labels, across)) * (9 + gap)
    shares = rng.lognormal(0, 1, 300) * rng.lognormal(0, 0.5, (n, 300))
    counts = draw_counts(np.eye(n)[labels], shares / shares.sum(axis=1, keepdims=True), np.full(len(xy), 1000), rng)
    return Tissue(counts, xy, COUNTS), labels


@pytest.mark.parametrize("gap", [0, 5])
@pytest.mark.parametrize("n", [13, 20])
def test_many_equal_regions_are_all_found(n, gap):
    tissue, truth = cores(n, gap)
    found = domains.detect(tissue)
    assert adjusted_rand_score(truth, found.labels) > 0.98
    assert (found.metadata["note"], list(found.metadata["as_good"])) == ("", [])


def test_more_regions_than_the_limit_give_the_limit_and_a_note():
    found = domains.detect(cores(30, 5)[0])
    assert found.labels.max() + 1 == 20
    assert "may have more" in found.metadata["note"]


def test_small_cores_of_mixed_cells_are_divided_within():
    rng, core = np.random.default_rng(0), np.arange(9).repeat(150)
    within = rng.uniform(0, 12, (len(core), 2))
    truth = (core + (within[:, 0] > 6)) % 3
    mixtures = np.array([[6, 2, 1, 1], [1, 6, 2, 1], [2, 1, 1, 6]]) / 10
    types = (rng.random((len(core), 1)) > mixtures.cumsum(axis=1)[truth, :-1]).sum(axis=1)
    shares = gene_programmes(40, 4, rng, fold_change=8, marker_share=0.15).shares
    counts = draw_counts(np.eye(4)[types], shares, np.full(len(core), 200), rng)
    found = domains.detect(Tissue(counts, within + 30 * np.column_stack(np.divmod(core, 3)), COUNTS))
    assert adjusted_rand_score(truth, found.labels) > 0.6


def test_along_a_gradient_the_number_is_said_to_be_open():
    rng, along = np.random.default_rng(0), LATTICE[:, 0] / LATTICE[:, 0].max()
    shares = gene_programmes(300, 2, rng, fold_change=10, marker_share=0.2).shares
    found = domains.detect(
        Tissue(draw_counts(np.c_[along, 1 - along], shares, np.full(len(along), 3000), rng), LATTICE, COUNTS)
    )
    assert len(found.metadata["as_good"])


@pytest.mark.parametrize("kind", ["spots", "cells", "bins", "spectra"])
def test_the_order_of_rows_and_features_changes_nothing(kind):
    rng = np.random.default_rng(0)
    if kind == "cells":
        adata = as_adata(simulate_cells(2000))
        adata.obsm["spatial"] = adata.obsm["spatial"].round()  # so that distances tie
    else:
        xy, depth = (square_lattice(100, 100), 10) if kind == "bins" else (square_lattice(30, 30), 100)
        adata = as_adata(simulate_slide(xy, n_genes=200, depth=depth))
        adata.uns["regionwise"] = {"modality": "msi" if kind == "spectra" else "st"}
    results = []
    for own in (adata, adata[rng.permutation(adata.n_obs)][:, rng.permutation(adata.n_vars)].copy()):
        rw.detect_regions(own := rw.preprocess(own))
        results.append(own.obs[["region", "subregion", "confidence", "boundary"]].sort_index())
    assert results[0]["region"].nunique() > 1
    pd.testing.assert_frame_equal(*results)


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
    assert set(domains.detect(Tissue(np.ones(shape, np.float32), LATTICE[: shape[0]], SPECTRA)).labels) == {0}


def test_a_pattern_that_alternates_between_neighbours_is_no_region():
    xy = square_lattice(20, 20)
    values = (
        100 + 50 * (xy.sum(axis=1, keepdims=True) % 2) * [1, -1, 0] + np.random.default_rng(0).normal(size=(400, 3))
    )
    assert domains.detect(Tissue(values, xy, SPECTRA)).labels.max() == 0


@pytest.fixture(scope="module")
def labelled(data):
    return {name: rw.preprocess(read_labelled(data, name)) for name in LABELLED_SETS}


def by_study(scores):
    return pd.Series(scores).groupby(lambda name: LABELLED_SETS[name][0]).mean()


def experts(adata):
    return true_labels(adata, ["undetermined"])


def agreement(adata, labels):
    truth = experts(adata)
    return adjusted_rand_score(truth[truth >= 0], labels[truth >= 0])


def test_agreement_with_the_experts(labelled):
    def mean_score(number):
        scores = {
            name: agreement(a, domains.detect(as_tissue(a), n_regions=number(a)).labels) for name, a in labelled.items()
        }
        return by_study(scores).mean()

    assert mean_score(lambda adata: experts(adata).max() + 1) >= 0.61
    assert mean_score(lambda adata: None) >= max(0.59, *(mean_score(lambda adata, n=n: n) for n in (5, 6)))


def test_subregions_can_be_merged_into_the_experts_and_confidence_tells_where(labelled):
    scores, gains = {}, []
    for name, adata in labelled.items():
        rw.detect_regions(adata)
        spots, truth = adata.obs, experts(adata)
        scores[name] = agreement(adata, merged_by_label(pd.factorize(spots["subregion"])[0], truth))
        agrees = merged_by_label(pd.factorize(spots["region"])[0], truth) == truth
        is_sure = (spots["confidence"] > spots["confidence"].median()).to_numpy()
        gains.append(agrees[is_sure & (truth >= 0)].mean() - agrees[~is_sure & (truth >= 0)].mean())
    assert by_study(scores).mean() >= 0.65
    assert np.mean(gains) > 0.1


def test_the_maps_hold_when_spots_are_dropped_and_confidence_tells_where_they_do_not(labelled):
    rows = {name: steadiness(as_tissue(adata), seeds=[0, 1]) for name, adata in labelled.items()}
    means = by_study({name: row["regions_dropped"] for name, row in rows.items()}).mean()
    assert means >= 0.93
    assert by_study({name: row["subregions_dropped"] for name, row in rows.items()}).mean() >= 0.8
    assert np.mean([row["confidence_auc"] for row in rows.values()]) > 0.85


def test_shuffled_tissues_are_one_region(labelled):
    for seed, adata in enumerate(labelled.values()):
        shuffled = np.random.default_rng(seed).permutation(adata.obsm["spatial"])
        assert domains.detect(Tissue(adata.X, shuffled, COUNTS)).labels.max() == 0
