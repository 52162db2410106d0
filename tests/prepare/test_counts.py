import numpy as np
import pytest
from anndata import AnnData
from helpers import LABELLED_SETS, as_adata

import regionwise as rw
from regionwise.api.preprocessing import preprocess_with_table
from regionwise.reduce.scanpy_steps import variable_genes
from regionwise.simulate.slides import simulate_slide, square_lattice


def slide(depth):
    return as_adata(simulate_slide(square_lattice(15, 15), n_genes=300, depth=depth))


@pytest.mark.parametrize("depth", [60, 20_000])
def test_defaults_drop_only_outliers_at_any_depth(depth):
    adata = slide(depth)
    counts = adata.X.toarray()
    counts[:3] = 0
    counts[1, 5], counts[2, :2] = 1, (depth, 1)
    adata.X, adata.var_names = counts, ["mt-Co1", *adata.var_names[1:]]
    prepared, table = preprocess_with_table(adata)
    assert [reason.split()[0] for reason in table["reason"][:3]] == ["empty", "under", "over"]
    assert prepared.n_obs == adata.n_obs - 3
    np.testing.assert_allclose(prepared.layers["cpm"].sum(axis=1), 1e6, rtol=1e-5)
    assert "cpm" not in adata.layers


def test_the_genes_that_mark_regions_are_among_the_most_variable():
    simulated = simulate_slide(square_lattice(15, 15), n_genes=300, depth=20_000)
    cpm = rw.preprocess(as_adata(simulated), min_spots=1).layers["cpm"]
    chosen, marking = (
        variable_genes(cpm, 1 / 3).toarray(),
        np.log2(cpm[:, simulated.programmes.marks >= 0].toarray() + 1),
    )
    assert chosen.shape[1] == 100
    assert np.mean([(gene == chosen.T).all(axis=1).any() for gene in marking.T]) > 0.9


@pytest.mark.parametrize(
    "path",
    [
        *(path for _, path, _ in LABELLED_SETS.values()),
        "visium_shallow_mouse",
        "visium_mouse_brain/Visium_Cortex_varnorm.csv.gz",
    ],
)
def test_real_samples_pass_and_get_regions_by_default(data, path):
    adata = rw.read(data / path)
    prepared = rw.preprocess(adata)
    rw.detect_regions(prepared)
    assert prepared.n_obs >= 0.95 * adata.n_obs
    assert {"1", "2"} <= set(prepared.obs["region"])


def test_an_anndata_from_elsewhere_is_checked_too():
    adata = slide(500)
    with pytest.raises(rw.InputError, match="no coordinates"):
        rw.preprocess(AnnData(adata.X))
    adata.X = adata.X.log1p()
    with pytest.raises(rw.InputError, match="log-transformed"):
        rw.preprocess(adata)
