import h5py
import numpy as np
import pytest
from anndata import AnnData
from scipy import sparse

import regionwise as rw
from regionwise.simulate.slides import square_lattice


def test_an_oversized_file_is_refused_before_it_is_read(tmp_path):
    with h5py.File(tmp_path / "huge.h5ad", "w") as file:
        file.create_dataset("X", (20_000_000, 20_000), "f4")
    with pytest.raises(rw.InputError, match=r"20,000,000 locations are past the limit .* use larger bins"):
        rw.read(tmp_path / "huge.h5ad")


def test_mist_refuses_what_it_cannot_hold_and_names_the_way_out():
    counts = sparse.identity(40_000, np.float32, "csr")
    adata = AnnData(counts, layers={"cpm": counts}, obsm={"spatial": square_lattice(200, 200)})
    with pytest.raises(rw.InputError, match=r"set impute\.method to counts"):
        rw.impute(adata, "mist")


def test_a_table_saved_by_r(data):
    adata = rw.preprocess(rw.read(data / "visium_breast_crop/eevee.csv.gz"))
    assert (adata.n_obs, adata.obs_names[0], adata.var_names[0]) == (709, "TCTTAGATGCCTCCGA-1", "SAMD11")
    assert adata.obsm["spatial"][0] == pytest.approx((1097.121, 807.380), abs=1e-3)


def test_a_checkerboard_with_a_selection_and_a_gene_map(data):
    folder = data / "mouse_hippocampus"
    side_files = {"coordinates": folder / "alignment_table_Hippo1.tsv.gz", "gene_map": folder / "mouse_genes.tsv.gz"}
    adata = rw.preprocess(rw.read(folder / "Hippo1.tsv.gz", **side_files))
    assert (adata.n_obs, adata.var_names[0], adata.var["gene_id"].iloc[0]) == (1098, "mt-Rnr2", "ENSMUSG00000064339.1")
