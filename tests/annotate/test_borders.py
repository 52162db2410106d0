import numpy as np
import pytest
from anndata import AnnData
from helpers import as_adata
from scipy import sparse
from scipy.spatial.distance import cdist

import regionwise as rw
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide, square_lattice


def stripes(names, width=10, rows=12):
    xy = square_lattice(rows, width * len(names))
    adata = AnnData(np.ones((len(xy), 1)), obsm={"spatial": xy})
    adata.obs["region"] = np.array(names)[xy[:, 0].astype(int) // width]
    return adata


def test_distances_are_signed_and_in_micrometres():
    adata = stripes(["a", "b", "unassigned"])
    adata.uns["regionwise"] = {"microns_per_unit": 20}
    x, table = adata.obsm["spatial"][:, 0], rw.edge_distances(adata)
    np.testing.assert_allclose(table, 20 * np.column_stack([x - 9.5, np.abs(x - 14.5) - 5, 19.5 - x]))


def test_a_large_slide_has_nearly_exact_distances(monkeypatch):
    monkeypatch.setattr("regionwise.spatial.edges._MOST_QUERIES", 500)
    xy = square_lattice(120, 120)
    adata = AnnData(np.ones((len(xy), 1)), obsm={"spatial": xy})
    radius = cdist(xy, [[60, 60]]).ravel()
    adata.obs["region"] = np.where(radius < 30, "disc", "rest")
    np.testing.assert_allclose(rw.edge_distances(adata)["disc"], radius - 30, atol=1.2)


def test_only_neighbours_touch_and_isolated_spots_do_not_part_them():
    adata = stripes(["a", "b", "c"])
    adata.obs.loc[np.isin(adata.obsm["spatial"][:, 0], [9, 10]), "region"] = "isolated"
    pairs = 12 + 2 * 11  # straight and diagonal
    expected = [["a", "b", pairs, 1], ["b", "a", pairs, 0.5], ["b", "c", pairs, 0.5], ["c", "b", pairs, 1]]
    assert rw.region_contacts(adata).to_numpy().tolist() == expected


def test_one_region_has_no_border():
    adata = rw.preprocess(stripes(["a"]))
    assert rw.edge_distances(adata)["a"].isna().all()
    assert rw.border_features(adata).empty
    assert rw.region_contacts(adata).empty


def planted(seed, n_regions, side=40):
    """A fifth of the genes differ between regions, which mix at their borders, and depth is uneven."""
    made, rng = (
        simulate_slide(hexagonal_lattice(side, side), n_regions=n_regions, seed=seed),
        np.random.default_rng(seed),
    )
    adata = as_adata(made)
    adata.obs["region"] = made.labels.astype(str)
    way, counts = rw.edge_distances(adata)["0"].to_numpy(), made.counts.toarray()
    folds = [1 + 2 * (np.abs(way) < 1), 1 + 2 * (np.abs(way) < 3), np.where(way < 0, 1 + 5 * np.exp(way / 3), 1)]
    counts[:, :3] = rng.poisson(0.001 * counts.sum(axis=1, keepdims=True) * np.transpose(folds))
    adata.X = sparse.csr_matrix(counts)
    return rw.preprocess(adata)


# Four regions need a larger slide, or their borders are too short to test the wide band.
@pytest.mark.parametrize(("seed", "n_regions", "side"), [(0, 2, 40), (1, 2, 40), (2, 3, 40), (3, 4, 60)])
def test_genes_at_a_border_are_found_there_and_genes_that_differ_across_it_are_not(seed, n_regions, side):
    adata = planted(seed, n_regions, side)
    rw.detect_regions(adata, n_regions=n_regions, max_subregions=0)
    own = adata.obs["region"][adata.obs["truth"] == 0].mode()[0]
    table = rw.border_features(adata)
    assert set(table["feature"]) == {"g0", "g1", "g2"}
    assert ((table["region"] == own) | (table["neighbour"] == own)).all()
    assert {"g0", "g1"} <= set(table.query("kind == 'peak'")["feature"])
    assert set(table.query("feature == 'g2'")["kind"]) <= {"peak", "higher near"}


def test_a_slope_within_a_region_is_no_peak():
    adata = planted(0, 2)
    way, counts = rw.edge_distances(adata)["0"].to_numpy(), adata.X.toarray()
    counts[:, 0] = np.random.default_rng(0).poisson(0.002 * counts.sum(axis=1) * np.exp(np.minimum(way, 0) / 4))
    adata.X = sparse.csr_matrix(counts)
    found = rw.border_features(adata).query("feature == 'g0'")
    assert found[["region", "neighbour", "kind"]].to_numpy().tolist() == [["0", "1", "higher near"]]


@pytest.mark.parametrize("seed", range(3))
def test_borders_forced_on_uniform_tissue_have_no_features(seed):
    adata = rw.preprocess(as_adata(simulate_slide(hexagonal_lattice(40, 40), n_regions=1, seed=seed)))
    rw.detect_regions(adata, n_regions=3, max_subregions=0)
    assert rw.border_features(adata).empty
