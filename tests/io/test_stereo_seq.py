import h5py
import numpy as np
import pandas as pd
import pytest
from platform_files import COUNTS, GENES, XY, molecules, write_gem
from scipy import sparse

import regionwise as rw


@pytest.mark.parametrize(
    ("name", "size", "sep"), [("a.gem.gz", 50, "\t"), ("a.tsv.gz", 20, "\t"), ("a.csv.gz", 100, ",")]
)
def test_a_gem_table_is_summed_into_bins(tmp_path, monkeypatch, name, size, sep):
    monkeypatch.setattr("regionwise.io.long_tables._CHUNK_ROWS", 700)
    table = molecules()
    adata = rw.read(write_gem(tmp_path / name, table, sep=sep), **({} if size == 50 else {"bin_size": size}))
    sums = table.pivot_table("MIDCount", [table.y // size, table.x // size], "geneID", "sum", fill_value=0)
    np.testing.assert_array_equal(adata.X.toarray(), sums)
    assert list(adata.var_names) == list(sums)
    np.testing.assert_array_equal(adata.obsm["spatial"] // size, sums.index.to_frame()[["x", "y"]])
    assert adata.uns["regionwise"]["microns_per_unit"] == 0.5


@pytest.mark.parametrize("unit", [1, 10])
def test_a_binned_gem_table_gives_the_same_in_either_unit(tmp_path, unit):
    table = molecules()
    table.insert(1, "geneName", table["geneID"].map({"NA": "NA", "ENSG2": "Same", "ENSG3": "Same"}))
    binned = rw.read(write_gem(tmp_path / "b.gem.gz", table.assign(x=table.x // 10 * unit, y=table.y // 10 * unit), 10))
    pd.testing.assert_frame_equal(binned.to_df(), rw.read(write_gem(tmp_path / "a.gem.gz", table)).to_df())
    assert list(binned.var["symbol"]) == ["Same", "Same", "NA"]


def test_a_broken_row_of_a_gem_table_is_placed(tmp_path):
    table = molecules().astype(object)
    table.loc[100, "x"] = "?"
    with pytest.raises(rw.InputError, match="near line 107"):
        rw.read(write_gem(tmp_path / "a.gem.gz", table))


def test_spaces_around_a_gene_make_no_second_gene_and_totals_are_refused(tmp_path):
    table = molecules()
    clean = rw.read(write_gem(tmp_path / "a.gem.gz", table)).to_df()
    table.loc[:20, "geneID"] += " "
    pd.testing.assert_frame_equal(rw.read(write_gem(tmp_path / "b.gem.gz", table)).to_df(), clean)
    table.loc[len(table)] = ["Total", *table.iloc[:, 1:].sum()]
    with pytest.raises(rw.InputError, match="row of totals"):
        rw.read(write_gem(tmp_path / "c.gem.gz", table))


def records(**columns):
    return np.rec.fromarrays(list(columns.values()), names=list(columns))


def write_gef(path, table, version=4, resolution=715, **stated):
    path.parent.mkdir(parents=True, exist_ok=True)
    table = table.sort_values("geneID")
    sizes = table.groupby("geneID").size()
    ids = sizes.index.to_numpy("S64")
    names = {"geneID": ids, "geneName": np.char.lower(ids)} if version == 4 else {"gene": ids}
    with h5py.File(path, "w") as file:
        file.attrs.update({key: np.array([value], "S32") for key, value in stated.items()})
        file["geneExp/bin1/gene"] = records(**names, offset=sizes.cumsum() - sizes, count=sizes.astype("u4"))
        counts = table["MIDCount"].astype("u1")
        file["geneExp/bin1/expression"] = records(x=table.x.astype("i4"), y=table.y.astype("i4"), count=counts)
        file["geneExp/bin1/expression"].attrs["resolution"] = [resolution]
    return path


def write_cell_gef(path):
    counts = sparse.csr_matrix(COUNTS[:, :4])
    with h5py.File(path, "w") as file:
        file.attrs["resolution"] = [500]
        file["cellBin/gene"] = records(geneName=np.array(GENES, "S32"), offset=np.zeros(4, "u4"))
        x, y = XY.astype("i4").T
        file["cellBin/cell"] = records(id=np.arange(12) + 3, x=x, y=y, offset=counts.indptr[:-1].astype("u4"))
        file["cellBin/cellExp"] = records(geneID=counts.indices.astype("u2"), count=counts.data.astype("u2"))
    return path


@pytest.mark.parametrize(("version", "size", "symbol"), [(4, 50, "ensg2"), (2, 400, "ENSG2")])
def test_a_gef_file_gives_the_bins_of_its_gem_table(tmp_path, monkeypatch, version, size, symbol):
    monkeypatch.setattr("regionwise.core.arrays.BLOCK_VALUES", 1_400)
    table = molecules()
    adata = rw.read(write_gef(tmp_path / "a.gef", table, version), bin_size=size)
    sums = table.pivot_table("MIDCount", [table.y // size, table.x // size], "geneID", "sum", fill_value=0)
    np.testing.assert_array_equal(adata.X.toarray(), sums)
    assert list(adata.obs_names) == [f"{x * size}x{y * size}" for y, x in sums.index]
    assert adata.var.iloc[0].tolist() == ["ENSG2", symbol]
    assert adata.uns["regionwise"]["microns_per_unit"] == 0.715


def test_saws_folder_gives_the_bins_under_the_tissue_and_its_cells_can_be_named(tmp_path):
    folder, table = tmp_path / "outs/feature_expression", molecules()
    write_gef(folder / "C04042E2.raw.gef", table)
    write_gef(folder / "C04042E2.protein.tissue.gef", table, omics="Proteomics")
    write_gef(folder / "C04042E2.tissue.gef", table[:500])
    cells = rw.read(write_cell_gef(folder / "C04042E2.adjusted.cellbin.gef"))
    assert rw.read(tmp_path).X.sum() == table["MIDCount"][:500].sum()
    np.testing.assert_array_equal(cells.X.toarray(), COUNTS[:, :4])
    np.testing.assert_array_equal(cells.obsm["spatial"], XY.astype(int))
    assert (cells.obs_names[0], list(cells.var_names), cells.uns["regionwise"]["unit"]) == ("3", GENES, "cells")
    with pytest.raises(rw.InputError, match="protein"):
        rw.read(folder / "C04042E2.protein.tissue.gef")


@pytest.mark.parametrize("background", [False, True])
def test_a_gem_table_of_cells_gives_cells_unless_bins_are_asked_for(tmp_path, monkeypatch, background):
    monkeypatch.setattr("regionwise.io.long_tables._CHUNK_ROWS", 700)
    table = molecules()
    table["CellID"] = table.x // 40 * 10 + table.y // 40 + background
    table.loc[: 300 if background else -1, "CellID"] = 0
    adata, inside = rw.read(write_gem(tmp_path / "a.gem.gz", table, "Cell")), table[table["CellID"] >= background]
    sums = inside.pivot_table("MIDCount", "CellID", "geneID", "sum", fill_value=0)
    np.testing.assert_array_equal(adata.X.toarray(), sums)
    np.testing.assert_allclose(adata.obsm["spatial"], inside.groupby("CellID")[["x", "y"]].mean())
    assert (list(adata.obs_names), adata.uns["regionwise"]["unit"]) == (list(sums.index.astype(str)), "cells")
    assert rw.read(tmp_path / "a.gem.gz", bin_size=100).n_obs == 16


@pytest.mark.parametrize(
    ("name", "stated", "pitch"),
    [
        ("a", "#Stereo-seqChip=DP8400013846TR_F5\n", 0.715),
        ("a", "#StereoChip=DP800012345BL\n", 0.85),
        ("GSM123456789_FP100000364TL_D1", "", 0.6),
        ("S1_E16.5", "", 0.5),
        ("X00123A1", "#Stereo-seqChip=SS200000135TL_D1\n", 0.5),
    ],
)
def test_the_pitch_follows_the_chip(tmp_path, name, stated, pitch):
    adata = rw.read(write_gem(tmp_path / f"{name}.gem.gz", molecules(), stated=stated))
    assert adata.uns["regionwise"]["microns_per_unit"] == pitch
