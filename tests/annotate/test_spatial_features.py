import numpy as np
import pytest
from anndata import AnnData
from helpers import as_adata, as_image, read_labelled
from scipy import sparse

import regionwise as rw
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide, square_lattice, uneven_depth


def significant(table):
    return table[table["p_adjusted"] < 0.05]


def slide(n_regions, seed=0):
    return simulate_slide(hexagonal_lattice(30, 30), n_regions=n_regions, n_genes=400, seed=seed)


@pytest.fixture(params=[100_000, 500], ids=["whole", "pooled"])
def pooling(request, monkeypatch):
    monkeypatch.setattr("regionwise.stored.spatial_tests._MOST_TESTED", request.param)


def test_uneven_depth_alone_makes_no_spatial_gene(pooling):
    tables = [rw.spatial_features(rw.preprocess(as_adata(slide(1, seed)))) for seed in range(10)]
    assert sum(len(significant(table)) for table in tables) <= 2
    assert np.mean([table["p_value"] < 0.01 for table in tables]) < 0.015
    assert all(table["pattern"].isna().all() for table in tables)


def test_an_uneven_ion_current_alone_makes_no_spatial_ion(pooling):
    rng = np.random.default_rng(0)
    values = rng.lognormal(0, 0.5, (1600, 200)) * (rng.random((1600, 200)) < 0.6)
    image = as_image(values * uneven_depth(square_lattice(40, 40), 100, rng)[:, None], 40)
    assert len(significant(rw.spatial_features(rw.preprocess(image)))) <= 1


def test_each_regions_genes_lead_and_share_a_pattern(pooling):
    made = slide(3)
    table = rw.spatial_features(rw.preprocess(as_adata(made)))
    assert list(table.columns[:4]) == ["feature", "score", "p_value", "p_adjusted"]
    assert table["score"].is_monotonic_decreasing
    marks = made.programmes.marks[table["feature"].str[1:].astype(int)]
    assert (marks[:40] >= 0).mean() > 0.9
    patterns = [table["pattern"][marks == region] for region in range(3)]
    assert len({own.mode()[0] for own in patterns}) == 3
    assert all(own.value_counts().max() >= 18 for own in patterns)  # of 20


def test_within_regions_only_a_pattern_of_their_own_counts():
    made, rng = slide(3), np.random.default_rng(0)
    counts, depth = made.counts.toarray(), np.asarray(made.counts.sum(axis=1)).ravel()
    counts[:, 0] = rng.poisson(depth * 0.002 * np.where(made.labels == 0, 1 + np.sin(made.coordinates[:, 0] / 2), 1))
    adata = as_adata(made)
    adata.X = sparse.csr_matrix(counts)
    adata = rw.preprocess(adata)
    adata.obs["boundary"] = made.weights.max(axis=1) < 0.98
    found = significant(rw.spatial_features(adata, within="truth"))
    assert found[["region", "feature"]].to_numpy().tolist()[0] == ["0", "g0"]
    assert len(found) <= 3


def test_the_layers_of_the_cortex_lead_and_redrawn_counts_do_not(data):
    adata = rw.preprocess(read_labelled(data, "151673"))
    mbp, plp1, pcp4 = "MBP", "PLP1", "PCP4"
    assert {mbp, plp1, pcp4} <= set(rw.spatial_features(adata)["feature"][:300])
    depth, sums = (np.asarray(adata.X.sum(axis=axis, dtype=float)).ravel() for axis in (1, 0))
    for seed in range(3):
        redrawn = np.random.default_rng(seed).multinomial(depth.astype(int), sums / sums.sum())
        adata.X = sparse.csr_matrix(redrawn, dtype=np.float32)
        assert len(significant(rw.spatial_features(adata))) <= 3


def test_genes_of_deep_cells_are_not_spatial_where_the_cells_lie_at_random():
    rng = np.random.default_rng(0)
    is_large = rng.random(3000) < 0.3
    profiles = rng.lognormal(0, 1.5, (2, 100))
    counts = rng.poisson(profiles[is_large * 1] * np.where(is_large, 3, 0.2)[:, None])
    found = rw.spatial_features(rw.preprocess(AnnData(counts, obsm={"spatial": rng.random((3000, 2))})))
    assert not (found["p_adjusted"] < 0.05).any()
