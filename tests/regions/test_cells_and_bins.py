import numpy as np
import pytest
from anndata import AnnData, read_h5ad
from helpers import as_adata
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.modalities import COUNTS
from regionwise.regions import domains
from regionwise.regions.base import Tissue
from regionwise.simulate.cells import simulate_cells
from regionwise.simulate.slides import draw_counts, gene_programmes, simulate_slide, square_lattice, uneven_depth

BINS = square_lattice(220, 220)


def test_regions_of_cells_are_mixtures_and_not_types():
    tissues = [simulate_cells(10_000, seed=seed) for seed in range(3)]
    found = [domains.detect(Tissue(cells.counts, cells.coordinates, COUNTS)).labels for cells in tissues]
    assert np.mean(list(map(adjusted_rand_score, (cells.labels for cells in tissues), found))) >= 0.85
    assert max(map(adjusted_rand_score, (cells.types for cells in tissues), found)) < 0.2


def test_cell_types_mixed_evenly_are_one_region():
    cells = simulate_cells(5_000, n_regions=1)
    assert domains.detect(Tissue(cells.counts, cells.coordinates, COUNTS)).labels.max() == 0


@pytest.fixture(scope="module")
def shallow():
    """Four regions, of which three differ far less from each other than from the first."""
    rng = np.random.default_rng(0)
    programmes = gene_programmes(400, 4, rng, fold_change=8)
    programmes.shares[2:] = 0.6 * programmes.shares[1] + 0.4 * programmes.shares[2:]
    return simulate_slide(BINS, programmes=programmes, depth=4)


@pytest.fixture(scope="module")
def analysed(shallow):
    adata = rw.preprocess(as_adata(shallow))
    rw.detect_regions(adata, n_regions=2)
    return adata


def test_every_shallow_bin_gets_its_label_and_the_tree_nests(shallow, analysed):
    assert (shallow.counts.getnnz(axis=1) == 0).sum() > 500
    assert analysed.n_obs == len(BINS)
    spots, facts = analysed.obs, analysed.uns["regionwise"]["regions"]
    assert facts["tile_side"] == 4
    assert adjusted_rand_score(shallow.labels == 0, spots["region"]) > 0.95
    assert adjusted_rand_score(shallow.labels, spots["subregion"]) > 0.85
    assert (spots["subregion"].str[0] == spots["region"].astype(str)).all()
    assert list(facts["tree"].query("parent == ''")["spots"]) == list(spots["region"].value_counts())


def test_borders_are_finer_than_the_tiles():
    rng, truth = np.random.default_rng(0), BINS @ [1, 0.3] > 141
    shares = gene_programmes(300, 2, rng, fold_change=20, marker_share=0.3).shares
    found = domains.detect(Tissue(draw_counts(np.eye(2)[truth * 1], shares, np.full(len(BINS), 10), rng), BINS, COUNTS))
    assert found.metadata["tile_side"] == 4
    assert (
        min(np.sum(found.labels != truth), np.sum(found.labels == truth)) < 40
    )  # whole tiles would misplace about a bin in each of the 220 rows


def test_shallow_bins_with_nothing_to_find_are_one_region():
    rng = np.random.default_rng(0)
    counts = draw_counts(np.ones((len(BINS), 1)), gene_programmes(400, 1, rng).shares, uneven_depth(BINS, 8, rng), rng)
    assert domains.detect(Tissue(counts, BINS, COUNTS)).labels.max() == 0


def test_empty_bins_away_from_the_tissue_are_dropped(shallow):
    counts = sparse.diags((BINS[:, 0] < 100) * 1.0) @ shallow.counts
    assert rw.preprocess(AnnData(counts, obsm={"spatial": BINS})).obsm["spatial"][:, 0].max() == 99


def test_pooled_bins_are_denoised_and_stored_as_factors(shallow, analysed, monkeypatch, tmp_path):
    monkeypatch.setattr("regionwise.denoise.counts._MOST_BINS", 4_000)
    monkeypatch.setattr("regionwise.stored.model.MAX_DENOISED_LAYER", 0)
    adata = analysed.copy()
    rw.impute(adata)
    adata.write_h5ad(tmp_path / "a.h5ad")
    values = rw.denoised(read_h5ad(tmp_path / "a.h5ad")[::7], adata.var_names).to_numpy()
    truth = 1e6 * shallow.weights[::7] @ shallow.programmes.shares[:, [int(name[1:]) for name in adata.var_names]]
    assert len(adata.uns["denoised_factors"]) < 2_500
    np.testing.assert_allclose(values.sum(axis=1), 1e6, rtol=0.05)
    assert np.abs(values - truth).mean() < 0.5 * np.abs(truth.mean(axis=0) - truth).mean()


@pytest.mark.parametrize("kind", ["cells", "bins"])
def test_threads_change_no_label_and_no_value(shallow, monkeypatch, kind):
    for module in ("core.arrays", "reduce.sketch"):  # so that a small slide is cut into many parts
        monkeypatch.setattr(f"regionwise.{module}.BLOCK_VALUES", 40_000)
    monkeypatch.setattr("regionwise.spatial.smoothing._IN_CACHE", 1)
    prepared, results = rw.preprocess(as_adata(shallow if kind == "bins" else simulate_cells(6_000))), []
    for threads in (1, 3):
        rw.detect_regions(adata := prepared.copy(), threads=threads)
        rw.impute(adata, threads=threads)
        results.append(adata)
    assert results[0].obs.equals(results[1].obs)
    np.testing.assert_array_equal(*(adata.layers["imputed"] for adata in results))
