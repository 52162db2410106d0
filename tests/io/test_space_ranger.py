import h5py
import numpy as np
import pytest
import scanpy as sc
from scipy import io

import regionwise as rw
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide
from regionwise.simulate.visium import write_space_ranger

SLIDE = simulate_slide(hexagonal_lattice(8, 8), n_genes=30)


def test_a_simulated_folder_reads_back_and_scanpy_agrees(tmp_path):
    write_space_ranger(tmp_path, SLIDE)
    adata, reference = rw.read(tmp_path), sc.read_10x_h5(tmp_path / "filtered_feature_bc_matrix.h5")
    np.testing.assert_array_equal(adata.X.toarray(), SLIDE.counts.toarray())
    assert list(adata.var["gene_id"]) == list(reference.var["gene_ids"])
    assert list(adata.obs_names) == list(reference.obs_names)
    np.testing.assert_allclose(adata.obsm["spatial"] / 100 - 2, SLIDE.coordinates, atol=0.01)


def test_a_truncated_matrix_is_refused(tmp_path):
    write_space_ranger(tmp_path, SLIDE)
    matrix = tmp_path / "filtered_feature_bc_matrix.h5"
    matrix.write_bytes(matrix.read_bytes()[:3000])
    with pytest.raises(rw.InputError, match="is damaged"):
        rw.read(tmp_path)


@pytest.mark.parametrize(
    ("folder", "shape", "in_tissue", "first"),
    [("v1_raw", (50, 49), 22, (2312, 1252)), ("v2_mtx", (12, 5), 12, (19828, 3932))],
)
def test_real_layouts(data, folder, shape, in_tissue, first):
    adata = rw.read(data / "space_ranger_layouts" / folder)
    assert (adata.shape, adata.obs["in_tissue"].sum()) == (shape, in_tissue)
    assert tuple(adata.obsm["spatial"][0]) == first
    assert adata.uns["spatial"]["slide"]["images"]["lowres"].shape[2] == 3


def test_version_1_hd_and_matrix_market(data):
    assert rw.read(data / "space_ranger_layouts/v1_h5").X.nnz == 656
    with pytest.raises(rw.InputError, match=r"no spot is left after QC \(10 empty\)"):
        rw.preprocess(rw.read(data / "space_ranger_layouts/hd_all_zero"))
    reference = io.mmread(data / "visium_shallow_mouse/filtered_feature_bc_matrix/matrix.mtx.gz")
    assert (reference.T != rw.read(data / "visium_shallow_mouse").X).nnz == 0


def test_withdrawn_probes_are_no_genes(tmp_path):
    write_space_ranger(tmp_path, SLIDE)
    with h5py.File(tmp_path / "filtered_feature_bc_matrix.h5", "r+") as file:
        ids = file["matrix/features"].pop("id")[:].astype("S40")
        ids[:3] = np.char.add(b"DEPRECATED_", ids[:3])
        file["matrix/features/id"] = ids
    np.testing.assert_array_equal(rw.read(tmp_path).X.toarray(), SLIDE.counts[:, 3:].toarray())


@pytest.mark.parametrize("named", ["", "outs/binned_outputs/square_008um"])
def test_an_hd_image_is_found_above_the_bins(tmp_path, named):
    bins, image = tmp_path / "outs/binned_outputs/square_008um", "spatial/tissue_lowres_image.png"
    write_space_ranger(bins, SLIDE)
    (tmp_path / "outs/spatial").mkdir()
    (bins / image).rename(tmp_path / "outs" / image)
    assert rw.read(tmp_path / named).uns["spatial"]["slide"]["images"]["lowres"].shape == (600, 600, 3)
