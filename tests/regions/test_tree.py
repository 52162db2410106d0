import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from helpers import as_adata
from scipy import ndimage, sparse
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.modalities import COUNTS
from regionwise.regions.domains.differences import difference_p
from regionwise.regions.domains.subgraph import Subgraph
from regionwise.simulate.slides import (
    draw_counts,
    gene_programmes,
    hexagonal_lattice,
    simulate_slide,
    square_lattice,
    uneven_depth,
)
from regionwise.spatial.neighbours import neighbour_graph

LATTICE = hexagonal_lattice(28, 28)
X, Y = (LATTICE > 13).T


def from_shares(shares, kinds, seed=0, theta=10):
    rng, shares = np.random.default_rng(seed), shares / shares.sum(axis=1, keepdims=True)
    counts = draw_counts(np.eye(len(shares))[kinds], shares, uneven_depth(LATTICE, 2000, rng), rng, theta)
    return rw.preprocess(AnnData(counts, obsm={"spatial": LATTICE}), min_spots=1)


def test_a_faint_difference_within_a_region_becomes_subregions_with_their_own_markers():
    shares = np.ones((3, 300))
    shares[0, :100], shares[2, 200:210] = 10, 2.5
    kinds = np.where(X, 0, 1 + Y)
    adata = from_shares(shares, kinds)
    rw.detect_regions(adata, n_regions=2)
    tree = adata.uns["regionwise"]["regions"]["tree"].set_index("region")
    [parent] = set(tree["parent"]) - {""}
    assert adjusted_rand_score(X, adata.obs["region"]) > 0.95 < adjusted_rand_score(kinds, adata.obs["subregion"])
    assert list(tree.index[tree["parent"] == parent]) == [f"{parent}a", f"{parent}b"]
    assert tree.loc[f"{parent}a", "held_out_p"] < 1e-10
    markers = rw.find_subregion_markers(adata)
    assert set(markers["region"]) == set(adata.obs["subregion"][kinds == 2].mode())
    assert sorted(markers["feature"].astype(int)) == list(range(200, 210))


def test_uniform_regions_are_not_split():
    splits = []
    for seed in range(5):
        adata = rw.preprocess(as_adata(simulate_slide(LATTICE, n_genes=300, depth=500 * 2**seed, seed=seed)))
        rw.detect_regions(adata)
        splits += list(adata.obs.groupby("region", observed=True)["subregion"].nunique() > 1)
    assert len(splits) == 20
    assert np.mean(splits) <= 0.1


@pytest.mark.parametrize(("n_regions", "spread"), [(2, 0.1), (1, 0.1)])
def test_each_genes_own_smooth_noise_makes_no_region_and_no_subregion(n_regions, spread):
    xy, exact = square_lattice(30, 30), []
    for seed in range(10):
        rng, kinds = np.random.default_rng(seed), (xy[:, 0] * n_regions // 30).astype(int)
        noise = ndimage.gaussian_filter(rng.normal(size=(30, 30, 300)), (3, 3, 0), mode="wrap").reshape(900, 300)
        rates = 3000 * gene_programmes(300, n_regions, rng).shares[kinds] * np.exp(spread * noise / noise.std())
        rw.detect_regions(adata := rw.preprocess(AnnData(rng.poisson(rates), obsm={"spatial": xy})))
        exact.append(adata.obs["subregion"].nunique() == n_regions)
    assert sum(exact) >= 9


def test_the_test_of_a_split_holds_its_level_under_smooth_noise():
    rng, xy = np.random.default_rng(0), square_lattice(30, 30)
    noise = ndimage.gaussian_filter(rng.normal(size=(30, 30, 1000)), (3, 3, 0), mode="wrap").reshape(900, -1)
    counts = sparse.csr_matrix(rng.poisson(20 * np.exp(0.3 * noise / noise.std())), dtype=np.float32)
    region = Subgraph(counts, neighbour_graph(xy), xy, COUNTS, np.zeros(900, int))
    for parts in (xy[:, 0] < 15, np.hypot(*(xy - 10).T) < 5):
        assert np.mean(difference_p(region, np.arange(900), parts) < 0.01) < 0.025


def test_a_part_that_only_lacks_genes_is_named_for_them():
    shares = np.ones((3, 300))
    shares[2, :2], shares[0, 10:40], shares[1, 40:70] = 0.05, 3, 3
    adata = from_shares(shares, kinds := np.where(X, 0, 1 + Y))
    adata.obs["region"] = (kinds + 1).astype(str)
    assert rw.name_regions(adata).set_index("region").at["3", "name"].startswith("Low ")


@pytest.mark.parametrize("method", ["domains", "kmeans"])
@pytest.mark.parametrize(("n_genes", "theta"), [(60, 1), (1000, 2)])
def test_regions_forced_on_uniform_tissue_have_no_markers(method, n_genes, theta):
    shares = gene_programmes(n_genes, 1, np.random.default_rng(0)).shares
    adata = from_shares(shares, np.zeros(len(X), int), theta=theta)
    rw.detect_regions(adata, method, n_regions=3)
    markers = rw.find_markers(adata)
    assert markers["marker"].sum() <= 3
    assert (markers["p_value"] < 0.01).mean() < 0.03


def test_a_region_that_one_gene_defines_keeps_that_marker():
    shares = np.ones((2, 40))
    shares[1, 7] = 20
    adata = from_shares(shares, (X & Y).astype(int))
    rw.detect_regions(adata)
    assert rw.find_markers(adata).query("marker and region == '2'")["feature"].tolist() == ["7"]


def test_any_column_can_be_tested_against_one_group():
    shares = np.ones((3, 30))
    shares[1:, 0], shares[2, 1] = 4, 4
    kinds = np.where(X, 0, 1 + Y)
    adata = from_shares(shares, kinds)
    adata.obs["kind"] = pd.Series(kinds * 10, adata.obs_names)
    found = rw.find_markers(adata, "kind", reference=10).query("marker")
    assert list(zip(found["region"], found["feature"], strict=True)) == [("20", "1")]
    with pytest.raises(rw.InputError, match="reference '5' is not among"):
        rw.find_markers(adata, "kind", "5")


def test_the_mouse_brains_structures_are_told_apart(data):
    adata = rw.preprocess(rw.read(data / "visium_mouse_brain/Visium_Cortex_varnorm.csv.gz"))
    rw.detect_regions(adata)
    genes = ["C1ql2", "Fibcd1", "Chgb", "Gpr88", "Lamp5", "Rprm", "Ctgf", "Nptxr", "Pvalb", "Nwd2", "Pmch", "Ttr"]
    richest = {gene: adata.obs.loc[values.nlargest(15).index] for gene, values in adata[:, genes].to_df("cpm").items()}
    assert len({spots["subregion"].mode()[0] for spots in richest.values()}) >= 11
    hippocampus, cortex = ({richest[gene]["region"].mode()[0] for gene in own} for own in (genes[:3], genes[4:7]))
    assert not hippocampus & cortex
