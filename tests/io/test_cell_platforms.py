"""Real samples where there are any, and otherwise files written from each maker's description of its layout."""

import gzip
import json
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
import shapely
from anndata import AnnData
from scipy import io, sparse

import regionwise as rw
from regionwise.runner.scaffold import write_project
from regionwise.simulate.visium import write_matrix

COUNTS = np.random.default_rng(0).poisson(3, (12, 5))
XY = np.random.default_rng(1).uniform(0, 100, (12, 2)).round(4)
GENES = ["Gfap", "Mbp", "Aph1b/c", "Snap25"]


def xenium(folder, ids=tuple(f"aaaaaaa{letter}-1" for letter in "abcdefghijkl")):
    folder.mkdir(parents=True)
    write_matrix(folder / "cell_feature_matrix.h5", sparse.csr_matrix(COUNTS), ids, [*GENES, "antisense_PROKR2"])
    with h5py.File(folder / "cell_feature_matrix.h5", "r+") as file:
        del file["matrix/features/feature_type"]
        file["matrix/features/feature_type"] = np.array(["Gene Expression"] * 4 + ["Negative Control Probe"], "S")
    cells = pd.DataFrame({"cell_id": [name.encode() for name in ids], "x_centroid": XY[:, 0], "y_centroid": XY[:, 1]})
    cells[::-1].to_parquet(folder / "cells.parquet")
    return folder


def merscope(folder, **saved):
    """As before version 232: an unnamed first column, and ids too long for any number."""
    folder.mkdir(parents=True)
    ids = [str(10**38 + i) for i in range(12)]
    pd.DataFrame(COUNTS, ids, [*GENES, "Blank-7"]).to_csv(folder / "cell_by_gene.csv", **saved)
    cells = pd.DataFrame({"fov": 0, "volume": 500.5, "center_x": XY[:, 0], "center_y": XY[:, 1]}, ids)
    cells[::-1].to_csv(folder / "cell_metadata.csv", **saved)
    return folder


def cosmx(folder, **saved):
    """As AtoMx exports it. Numbers of cells start again in each field of view."""
    folder.mkdir(parents=True)
    ids = pd.DataFrame({"fov": np.repeat([1, 2], 6), "cell_ID": np.tile(np.arange(1, 7), 2)})
    counts = ids.join(pd.DataFrame(COUNTS, columns=[*GENES, "SystemControl12"]))
    counts.loc[12] = [2, 0, COUNTS.sum(), 0, 0, 0, 0]
    counts.to_csv(folder / "S1_exprMat_file.csv.gz", index=False, **saved)
    cells = ids.assign(CenterX_global_px=XY[:, 0], CenterY_global_px=XY[:, 1], Area=10_000, cell_id="c_1", niche="a")
    cells.assign(**{"Area.um2": 144.67}).to_csv(folder / "S1_metadata_file.csv.gz", index=False, **saved)
    return folder


def spatialdata(folder, with_coordinates=True):
    table = AnnData(sparse.csr_matrix(COUNTS), obsm={"spatial": XY} if with_coordinates else {})
    table.var_names, table.obs["element"], table.obs["instance"] = [*GENES, "NegPrb1"], "cells", np.arange(12) + 5
    table.uns["spatialdata_attrs"] = {"region": "cells", "region_key": "element", "instance_key": "instance"}
    table.write_zarr(folder / "tables/table")
    (folder / ".zgroup").write_text('{"zarr_format": 2}')
    (folder / "shapes/cells").mkdir(parents=True)
    outlines = shapely.to_wkb(shapely.buffer(shapely.points(XY), 2))
    pd.DataFrame({"geometry": outlines}, np.arange(12) + 5)[::-1].to_parquet(folder / "shapes/cells/shapes.parquet")
    return folder


def assert_is_the_sample(adata):
    assert list(adata.var_names) == GENES
    np.testing.assert_array_equal(adata.X.toarray(), COUNTS[:, :4])
    np.testing.assert_array_equal(adata.obs["control_counts"], COUNTS[:, 4])
    np.testing.assert_allclose(adata.obsm["spatial"], XY)


@pytest.mark.parametrize(("write", "microns"), [(xenium, 1), (merscope, 1), (cosmx, 0.12028), (spatialdata, None)])
def test_genes_cells_and_scale_are_read_and_controls_set_apart(tmp_path, write, microns):
    adata = rw.read(write(tmp_path / "in"))
    assert_is_the_sample(adata)
    assert adata.uns["regionwise"].get("microns_per_unit") == pytest.approx(microns, abs=1e-5)
    assert rw.read(tmp_path / "in", microns_per_unit=0.18).uns["regionwise"]["microns_per_unit"] == 0.18
    adata.write_h5ad(tmp_path / "stored.h5ad")
    assert rw.read(tmp_path / "stored.h5ad").uns["regionwise"].get("microns_per_unit") == pytest.approx(
        microns, abs=1e-5
    )


@pytest.mark.parametrize("write", [merscope, cosmx])
@pytest.mark.parametrize("saved", [{"sep": ";", "decimal": ","}, {"sep": "\t", "encoding": "utf-16"}, {"quoting": 1}])
def test_tables_saved_by_a_spreadsheet_read_the_same(tmp_path, write, saved):
    assert_is_the_sample(rw.read(write(tmp_path / "in", **saved)))


def test_unassigned_counts_are_no_cell_and_their_share_is_told(tmp_path):
    adata = rw.read(cosmx(tmp_path / "in"))
    assert list(adata.obs_names[[0, -1]]) == ["1_1", "6_2"]
    assert "50.0% of the counts were assigned to no cell" in adata.uns["regionwise"]["read"]["notes"][0]


def test_xenium_as_text_files_under_an_archives_prefix(tmp_path):
    (matrix := tmp_path / "cell_feature_matrix").mkdir()
    io.mmwrite(matrix / "matrix.mtx", sparse.coo_matrix(COUNTS.T))
    (matrix / "barcodes.tsv").write_text("".join(f"{i}\n" for i in range(12)))
    rows = [f"id{name}\t{name}\tGene Expression\n" for name in GENES] + ["B\tBLANK_0006\tBlank Codeword\n"]
    (matrix / "features.tsv").write_text("".join(rows))
    pd.DataFrame(XY, columns=["x_centroid", "y_centroid"]).to_csv(tmp_path / "GSM1_cells.csv.gz", index_label="cell_id")
    assert_is_the_sample(rw.read(tmp_path))


def test_a_store_without_coordinates_takes_its_shapes_centres(tmp_path):
    assert_is_the_sample(rw.read(spatialdata(tmp_path / "in.zarr", with_coordinates=False)))


def test_one_of_several_tables_must_be_named(tmp_path):
    store = spatialdata(tmp_path / "in.zarr")
    shutil.copytree(store / "tables/table", store / "tables/nuclei")
    with pytest.raises(rw.InputError, match="add one of 'tables/nuclei', 'tables/table'"):
        rw.read(store)
    assert_is_the_sample(rw.read(store / "tables/nuclei"))


@pytest.mark.parametrize(
    ("write", "file"),
    [
        (xenium, "cells.parquet"),
        (xenium, "cell_feature_matrix.h5"),
        (merscope, "cell_by_gene.csv"),
        (merscope, "cell_metadata.csv"),
        (cosmx, "exprMat_file.csv"),
        (cosmx, "metadata_file.csv"),
    ],
)
def test_a_missing_file_is_named(tmp_path, write, file):
    next(write(tmp_path / "in").glob(f"*{file}*")).unlink()
    with pytest.raises(rw.InputError, match=f"in has no {file}$"):
        rw.read(tmp_path / "in")


def test_a_cell_without_a_place_is_named(tmp_path):
    table = merscope(tmp_path / "in") / "cell_metadata.csv"
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(rw.InputError, match=f"1 of 12 cells are not in .*{10**38}"):
        rw.read(tmp_path / "in")


def test_controls_are_no_genes_in_a_plain_table_either(tmp_path):
    pd.DataFrame(COUNTS, columns=[*GENES, "Blank.7"]).assign(x=XY[:, 0], y=XY[:, 1]).to_csv(tmp_path / "a.csv")
    assert_is_the_sample(rw.read(tmp_path / "a.csv"))


def molecules(n=3_000):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 400, (n, 2)), columns=["x", "y"]).assign(MIDCount=rng.integers(1, 4, n))
    table.insert(0, "geneID", rng.choice(["NA", "ENSG2", "ENSG3"], n))
    return table.assign(ExonCount=0)


def write_gem(path, table, bin_size=1, **saved):
    with gzip.open(path, "wt") as file:
        file.write(f"#FileFormat=GEMv0.2\n#SortedBy=None\n#BinSize={bin_size}\n#OffsetX=0\n#OffsetY=0\n")
        table.to_csv(file, index=False, **{"sep": "\t"} | saved)
    return path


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


def test_segmented_cells_lie_at_their_outlines_centroids(tmp_path):
    (folder := tmp_path / "outs/segmented_outputs").mkdir(parents=True)
    ids = [f"cellid_{i:09d}-1" for i in range(1, 13)]
    write_matrix(folder / "filtered_feature_cell_matrix.h5", sparse.csr_matrix(COUNTS), ids, [*GENES, "Blank-1"])
    with pytest.raises(rw.InputError, match=r"has no cell_segmentations\.geojson"):
        rw.read(tmp_path)
    ring = np.array(
        [[-1, -1], [0, -1], [0.5, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]
    )  # its corners' mean is off centre
    cells = [
        {"geometry": {"type": "Polygon", "coordinates": [(ring + xy).tolist()]}, "properties": {"cell_id": i}}
        for i, xy in enumerate([[0, 0], *XY])
    ]
    (folder / "cell_segmentations.geojson").write_text(json.dumps({"features": cells[::-1]}))
    assert_is_the_sample(rw.read(tmp_path))


def test_init_recognises_every_platform(tmp_path):
    merscope(tmp_path / "run/region_0"), merscope(tmp_path / "run/region_1")
    paths = [xenium(tmp_path / "x/outs"), cosmx(tmp_path / "c"), spatialdata(tmp_path / "s.zarr"), tmp_path / "run"]
    write_project([*paths, write_gem(tmp_path / "chip.gem.gz", molecules())], tmp_path / "project")
    sheet = pd.read_csv(tmp_path / "project/samples.tsv", sep="\t")
    assert list(sheet["sample"]) == ["x", "c", "s", "region_0", "region_1", "chip"]
    assert set(sheet["modality"]) == {"st"}


@pytest.mark.parametrize(
    ("path", "shape", "controls"),
    [
        ("xenium/crop", (526, 27), 3),
        ("xenium/tiny", (6, 4), 0),
        ("merscope", (1058, 49), 39),
        ("cosmx", (27, 950), 10),
        ("spatialdata/xenium_sp_subset.zarr", (122, 313), 0),
    ],
)
def test_real_samples_have_the_totals_that_their_instruments_list(data, path, shape, controls):
    adata = rw.read(data / path)
    assert adata.shape == shape
    assert adata.uns["regionwise"].get("read", {}).get("controls", 0) == controls
    totals = np.ravel(adata.X.sum(axis=1))
    if "transcript_counts" in adata.obs:
        assert (totals <= adata.obs["transcript_counts"]).all()
        assert totals.sum() > 0
    elif path == "cosmx":
        listed = pd.read_csv(next((data / path).glob("*exprMat*"))).query("cell_ID > 0").iloc[:, 2:].sum(axis=1)
        np.testing.assert_array_equal(totals + adata.obs["control_counts"], listed)
    else:
        assert (totals + adata.obs["control_counts"] <= adata.obs["transcript_count"]).all()


def test_quality_control_measures_the_controls_and_drops_cells_full_of_them(tmp_path):
    counts = np.column_stack([np.full((12, 3), 40), np.ones(12), [50] + [1] * 11]).astype(int)
    pd.DataFrame(counts, columns=[*GENES, "NegPrb1"]).assign(x=XY[:, 0], y=XY[:, 1]).to_csv(tmp_path / "a.csv")
    adata = rw.preprocess(rw.read(tmp_path / "a.csv"))
    facts = adata.uns["regionwise"]["qc"]
    assert (adata.n_obs, facts["genes_at_background"]) == (11, 1)
    assert (facts["control_share"], facts["control_rate"]) == pytest.approx((1 / 122, 4 / 121))


def test_spaces_around_a_gene_make_no_second_gene_and_totals_are_refused(tmp_path):
    table = molecules()
    clean = rw.read(write_gem(tmp_path / "a.gem.gz", table)).to_df()
    table.loc[:20, "geneID"] += " "
    pd.testing.assert_frame_equal(rw.read(write_gem(tmp_path / "b.gem.gz", table)).to_df(), clean)
    table.loc[len(table)] = ["Total", *table.iloc[:, 1:].sum()]
    with pytest.raises(rw.InputError, match="row of totals"):
        rw.read(write_gem(tmp_path / "c.gem.gz", table))


def test_merscope_columns_may_be_in_any_order(tmp_path):
    for file in merscope(tmp_path / "in").glob("*.csv"):
        table = pd.read_csv(file, dtype=str).rename(columns={"Unnamed: 0": "EntityID"})
        table[[*table.columns[1:], table.columns[0]]].to_csv(file, index=False)
    assert_is_the_sample(rw.read(tmp_path / "in"))
