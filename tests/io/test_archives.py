"""Files as GEO and the makers serve them: renamed, gzipped, and several samples to a folder."""

import gzip

import numpy as np
import pandas as pd
import pytest
from platform_files import COUNTS, GENES, assert_is_the_sample, cosmx, merscope, xenium
from scipy import io, sparse

import regionwise as rw
from regionwise.runner.scaffold import write_project
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide
from regionwise.simulate.visium import write_space_ranger


def serve(source, folder, form):
    folder.mkdir(exist_ok=True)
    for file in (path for path in source.rglob("*") if path.is_file()):
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        stem, ending = file.name.removesuffix(".gz").rsplit(".", 1)
        name = form.format(stem, ending)
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return folder


def visium(folder, side):
    write_space_ranger(folder, simulate_slide(hexagonal_lattice(side, side), n_genes=30, seed=side))
    return folder


def as_matrix_market(folder, counts, barcodes, genes, prefix=""):
    io.mmwrite(folder / f"{prefix}matrix.mtx", sparse.coo_matrix(counts.T))
    (folder / f"{prefix}barcodes.tsv").write_text("\n".join(barcodes))
    (folder / f"{prefix}features.tsv").write_text("".join(f"{name}\t{name}\tGene Expression\n" for name in genes))


@pytest.mark.parametrize("form", ["GSM1_a_{}.{}.gz", "datasets_Slice1_{}_S1R1.{}", "GSM1-{} (1).{}"])
@pytest.mark.parametrize("write", [xenium, merscope, cosmx])
def test_text_around_the_names_and_gzip_change_nothing(tmp_path, write, form):
    assert_is_the_sample(rw.read(serve(write(tmp_path / "own"), tmp_path / "served", form)))


def test_xenium_as_flat_matrix_market_files(tmp_path):
    (own := xenium(tmp_path / "own")).joinpath("cell_feature_matrix.h5").unlink()
    as_matrix_market(own, COUNTS, [f"aaaaaaa{letter}-1" for letter in "abcdefghijkl"], [*GENES, "BLANK_0001"])
    served = serve(own, tmp_path / "served", "GSM1_a_{}.{}.gz")
    assert_is_the_sample(rw.read(served))
    assert_is_the_sample(rw.read(served / "GSM1_a_matrix.mtx.gz"))


def test_the_filtered_matrix_takes_its_own_lists_beside_the_raw_one(tmp_path):
    adata = rw.read(own := visium(tmp_path / "own", 5))
    (own / "filtered_feature_bc_matrix.h5").unlink()
    as_matrix_market(own, adata.X, adata.obs_names[::-1], adata.var_names, "raw_")
    as_matrix_market(own, adata.X[:20], adata.obs_names[:20], adata.var_names, "filtered_")
    served = rw.read(serve(own, tmp_path / "served", "GSM1_{}.{}.gz"))
    pd.testing.assert_frame_equal(served.to_df(), adata[:20].to_df())


def test_the_samples_of_one_folder_are_kept_apart(tmp_path):
    own = {"A": visium(tmp_path / "a", 5), "A_rep2": visium(tmp_path / "b", 6), "X": xenium(tmp_path / "x")}
    for name, source in own.items():
        study = serve(source, tmp_path / "study", f"{name}_{{}}.{{}}.gz")
    with pytest.raises(rw.InputError, match="holds 3 samples; name one"):
        rw.read(study)
    write_project([study], tmp_path / "project")
    paths = pd.read_csv(tmp_path / "project/samples.tsv", sep="\t", index_col="sample")["path"]
    assert set(paths.index) == set(own)
    for name, path in paths.items():
        served, clean = rw.read(path), rw.read(own[name])
        pd.testing.assert_frame_equal(served.to_df(), clean.to_df())
        np.testing.assert_equal(served.obsm["spatial"], clean.obsm["spatial"])
        np.testing.assert_equal(served.uns.get("spatial"), clean.uns.get("spatial"))
    next(study.glob("A_rep2_tissue_positions*")).unlink()
    with pytest.raises(rw.InputError, match=r"no tissue_positions\.csv of this sample"):
        rw.read(paths["A_rep2"])


def test_another_samples_table_of_cells_is_not_borrowed(tmp_path):
    served = serve(xenium(tmp_path / "own"), tmp_path / "served", "GSM1_{}.{}")
    (served / "GSM1_cells.parquet").rename(served / "GSM2_cells.parquet")
    with pytest.raises(rw.InputError, match=r"has no cells\.parquet for GSM1_cell_feature_matrix"):
        rw.read(served)


def test_the_users_own_files_in_a_folder_are_left_alone(tmp_path):
    (folder := visium(tmp_path / "v", 5)).joinpath("cells.csv").write_text("a,b\n1,2\n")
    (folder / "filtered_feature_bc_matrix.h5").rename(folder / "Brain_filtered_feature_bc_matrix.h5")
    assert rw.read(folder).n_obs == 25
    (merscope(tmp_path / "m") / "old_cell_by_gene.csv").write_text("a,b\n1,2\n")
    assert_is_the_sample(rw.read(tmp_path / "m"))
