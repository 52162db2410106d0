import tracemalloc

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from helpers import as_adata

import regionwise as rw
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide
from regionwise.spatial.neighbours import find_lattice

SLIDE = simulate_slide(hexagonal_lattice(8, 8), n_genes=30)
X, Y = SLIDE.coordinates.T


@pytest.fixture(params=["file", "memory"])
def prepared(request, tmp_path):
    """An object gives the same result from a file and from memory."""

    def prepare(adata):
        if request.param == "file":
            with anndata.settings.override(allow_write_nullable_strings=True):
                adata.write_h5ad(tmp_path / "slide.h5ad", convert_strings_to_categoricals=False)
            adata = rw.read(tmp_path / "slide.h5ad")
        return rw.preprocess(adata, min_spots=1)

    return prepare


@pytest.mark.parametrize("place", ["X", "layer", "raw"])
def test_h5ad_counts_are_found(tmp_path, place):
    adata = as_adata(SLIDE)
    if place == "layer":
        adata.layers["UMI"] = adata.X.copy()
    if place == "raw":
        adata.raw = adata.copy()
        adata = adata[:, :10].copy()
    if place != "X":
        adata.X = adata.X.log1p()
    adata.write_h5ad(tmp_path / "slide.h5ad")
    read = rw.read(tmp_path / "slide.h5ad", labels="truth")
    np.testing.assert_array_equal(read.X.toarray(), SLIDE.counts.toarray())
    np.testing.assert_array_equal(read.obs["label"].astype(int), SLIDE.labels)


def test_array_indices_become_a_hexagonal_lattice(tmp_path):
    adata = as_adata(SLIDE)
    x, y = adata.obsm.pop("spatial").T
    adata.obs["array_col"], adata.obs["array_row"] = 2 * x, np.round(y / (3**0.5 / 2))
    adata.write_h5ad(tmp_path / "slide.h5ad")
    assert find_lattice(rw.read(tmp_path / "slide.h5ad").obsm["spatial"]).kind == "hexagonal"


@pytest.mark.parametrize("place", ["layer", "raw"])
def test_counts_are_preferred_to_a_mask(prepared, place):
    adata = as_adata(SLIDE)
    adata.layers["detected"] = (adata.X > 0).astype(np.float32)
    if place == "layer":
        adata.layers["mine"] = adata.X.copy()
    else:
        adata.raw = adata.copy()
    adata.X = adata.X.log1p()
    np.testing.assert_array_equal(prepared(adata).X.toarray(), SLIDE.counts.toarray())


def test_antibodies_are_no_genes(prepared):
    adata = as_adata(SLIDE)
    adata.var["feature_types"] = ["Antibody Capture"] * 4 + ["Gene Expression"] * 26
    assert list(prepared(adata).var_names) == list(adata.var_names[4:])


@pytest.mark.parametrize(
    "columns",
    [{"imagerow": Y, "imagecol": X}, {"cell": "c", "Y": Y, "X": X}, {"x": X, "y": Y, "z": 0.01 * X}],
    ids=["row first", "text", "thin"],
)
def test_a_table_of_coordinates_is_read_by_name(prepared, columns):
    adata = as_adata(SLIDE)
    adata.obsm["spatial"] = pd.DataFrame(columns, index=adata.obs_names)
    np.testing.assert_array_equal(prepared(adata).obsm["spatial"], SLIDE.coordinates)


def test_a_volume_is_refused(prepared):
    adata = as_adata(SLIDE)
    adata.obsm["spatial"] = np.c_[X, Y, np.random.default_rng(0).uniform(0, 8, 64)]
    with pytest.raises(rw.InputError, match="third coordinate"):
        prepared(adata)


def test_the_inputs_own_columns_and_arrays_survive(prepared):
    adata = as_adata(SLIDE)
    adata.obs["region"], adata.obs["confidence"], adata.obsm["X_umap"] = "cortex", 7, np.c_[Y, X]
    adata = prepared(adata)
    for _ in range(2):
        rw.detect_regions(adata)
    assert adata.obs.filter(like="input_").drop_duplicates().to_dict("records") == [
        {"input_region": "cortex", "input_confidence": 7}
    ]
    np.testing.assert_array_equal(adata.obsm["X_umap"], np.c_[Y, X])


def test_nullable_strings_can_be_written_again(tmp_path):
    adata = as_adata(SLIDE)
    adata.obs["note"], adata.obs["kind"] = pd.array(["a", None] * 32), pd.Categorical(pd.array(["b"] * 64))
    adata.obs_names, adata.var_names = adata.obs_names.astype("string"), adata.var_names.astype("string")
    with anndata.settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(tmp_path / "a.h5ad", convert_strings_to_categoricals=False)
    rw.preprocess(rw.read(tmp_path / "a.h5ad")).write_h5ad(tmp_path / "b.h5ad")
    assert anndata.read_h5ad(tmp_path / "b.h5ad").obs["note"].isna().sum() == 32


def test_seuratdisks_names_are_found(tmp_path):
    adata = as_adata(SLIDE)
    adata.raw = anndata.AnnData(adata.X, var=pd.DataFrame({"names": adata.var_names}).rename(index=str))
    adata.X = adata.X.log1p()
    adata.write_h5ad(tmp_path / "a.h5ad")
    with h5py.File(tmp_path / "a.h5ad", "r+") as file:
        var = file["raw/var"]
        var.move("_index", "numbers")
        var.move("names", "_index")
        var.attrs.update({"_index": "numbers", "column-order": ["_index"]})
    assert list(rw.read(tmp_path / "a.h5ad").var_names) == list(adata.var_names)


def by_fields():
    """Four fields of view, and the cells' places within them."""
    slide = np.random.default_rng(0).uniform(0, 200, (64, 2))
    adata = as_adata(SLIDE)
    adata.obs["fov"] = (slide // 100 @ [1, 2]).astype(int).astype(str)
    adata.obs["cell_ID"] = adata.obs.groupby("fov").cumcount() + 1
    return adata, slide, slide % 100


@pytest.mark.parametrize("has_fov", [True, False])
@pytest.mark.parametrize("names", [("spatial_fov", "spatial"), ("spatial", "spatial_fov"), ("global", "spatial")])
def test_cosmx_cells_lie_on_the_slide_whatever_the_writer_calls_it(prepared, names, has_fov):
    adata, adata.obsm[names[0]], adata.obsm[names[1]] = by_fields()
    adata.obs = adata.obs if has_fov else adata.obs[[]]
    np.testing.assert_array_equal(prepared(adata).obsm["spatial"], by_fields()[1])


def test_the_slides_columns_replace_stacked_fields_but_not_coordinates_of_the_users_own(prepared):
    adata, slide, adata.obsm["spatial"] = by_fields()
    with pytest.raises(rw.InputError, match="only within each field of view"):
        prepared(adata)
    adata.obs[["CenterX_global_px", "CenterY_global_px"]] = slide
    np.testing.assert_array_equal(prepared(adata).obsm["spatial"], slide)
    adata.obsm["spatial"] = 0.12 * slide
    np.testing.assert_array_equal(prepared(adata).obsm["spatial"], 0.12 * slide)


def test_saws_symbols_and_pitch_are_read(tmp_path):
    adata = as_adata(SLIDE)
    adata.var["real_gene_name"] = adata.var_names.str.upper()
    adata.uns.update(bin_type="bins", bin_size=50, resolution=715)
    adata.write_h5ad(tmp_path / "a.h5ad")
    read = rw.read(tmp_path / "a.h5ad")
    assert (read.var_names[3], read.var["gene_id"].iloc[3]) == ("G3", "g3")
    assert (read.uns["regionwise"]["unit"], read.uns["regionwise"]["microns_per_unit"]) == ("bins", 0.715)


@pytest.mark.parametrize("chunks", [None, (70, 300), (4_000, 7)])
@pytest.mark.parametrize("place", ["X", "layers/counts"])
def test_a_dense_file_is_never_held_whole(tmp_path, monkeypatch, place, chunks):
    monkeypatch.setattr("regionwise.core.arrays.BLOCK_VALUES", 50_000)
    monkeypatch.setattr("regionwise.io.matrices.BLOCK_VALUES", 50_000)
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.01, (4_000, 1_000)).astype(np.float32) * 2
    anndata.AnnData(counts - 0.5, obsm={"spatial": rng.uniform(size=(4_000, 2))}).write_h5ad(tmp_path / "a.h5ad")
    with h5py.File(tmp_path / "a.h5ad", "r+") as file:
        file.pop(place, None)
        file.create_dataset(place, data=counts, chunks=chunks)
    read = rw.read
    tracemalloc.start()
    adata, peak = read(tmp_path / "a.h5ad"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(adata.X.toarray(), counts)
    assert peak < counts.nbytes / 3
