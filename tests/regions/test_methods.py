import numpy as np
import pytest
from helpers import as_adata
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_info, threadpool_limits

import regionwise as rw
from regionwise import regions
from regionwise.regions.base import Segmentation
from regionwise.regions.bayesspace import _wishart_root, sample_labels
from regionwise.report.methods import sentences
from regionwise.simulate.slides import gene_programmes, hexagonal_lattice, simulate_slide
from regionwise.spatial.neighbours import neighbour_graph

LATTICE = hexagonal_lattice(20, 20)
SLIDE = simulate_slide(LATTICE, programmes=gene_programmes(120, 3, np.random.default_rng(0), 8, 0.2), depth=5000)


@pytest.mark.parametrize("method", [name for name in regions.METHODS if name != "mist"])
def test_every_method_finds_clear_regions(method):
    settings = {"iterations": 200} if method.startswith("bayesspace") else {}
    adata = rw.preprocess(as_adata(SLIDE))
    rw.detect_regions(adata, method, n_regions=3, n_components=5, **settings)
    assert adjusted_rand_score(SLIDE.labels, adata.obs["region"]) > 0.8
    assert adata.obs["region"].value_counts().index.tolist() == ["1", "2", "3"]


def test_a_method_gets_one_thread_so_that_its_sums_keep_their_order(monkeypatch):
    seen = []

    def detect(tissue, **settings):
        seen.extend(pool["num_threads"] for pool in threadpool_info())
        return Segmentation(SLIDE.labels)

    monkeypatch.setattr("regionwise.regions.kmeans.detect", detect)
    with threadpool_limits(2):
        rw.detect_regions(rw.preprocess(as_adata(SLIDE)), "kmeans")
    assert set(seen) == {1}


def test_moved_spots_get_a_new_neighbour_graph():
    adata = rw.preprocess(as_adata(SLIDE))
    adata.obsm["spatial"] = np.random.default_rng(0).permutation(LATTICE)
    rw.detect_regions(adata)
    assert adata.obs["region"].nunique() == 1


def test_a_method_that_gives_fewer_regions_than_asked_says_so():
    adata = rw.preprocess(as_adata(SLIDE))
    rw.detect_regions(adata, "bayesspace", n_regions=15, iterations=400)
    found, record = adata.obs["region"].nunique(), adata.uns["regionwise"]["regions"]
    assert record["note"] == f"15 regions were asked for, and bayesspace gave {found}."
    assert f"It gave {found} of the 15" in sentences(adata, ["regions"])


def test_the_indices_choose_the_true_number():
    adata = rw.preprocess(as_adata(SLIDE))
    rw.detect_regions(adata, "kmeans", n_components=3)
    assert adata.obs["region"].nunique() == 3


def test_the_potts_prior_rescues_noisy_labels():
    rng = np.random.default_rng(0)
    points = 2.2 * np.eye(3)[SLIDE.labels] + rng.normal(size=(400, 3))
    without, with_prior = (
        adjusted_rand_score(SLIDE.labels, sample_labels(points, neighbour_graph(LATTICE), 3, gamma, 500, 0))
        for gamma in (0.0, 3.0)
    )
    assert without < 0.8 < 0.9 < with_prior


def test_wishart_draws_have_the_right_mean():
    rng, inverse_scale = np.random.default_rng(0), np.array([[2.0, 1], [1, 3]])
    roots = np.array([_wishart_root(10, inverse_scale, rng) for _ in range(3000)])
    np.testing.assert_allclose((roots @ roots.mT).mean(axis=0), 10 * np.linalg.inv(inverse_scale), rtol=0.05)
