"""Real samples where there are any, and otherwise files written from each maker's description of its layout."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import shapely
from matplotlib.figure import Figure
from platform_files import (
    COUNTS,
    GENES,
    XY,
    assert_is_the_sample,
    cosmx,
    merscope,
    molecules,
    spatialdata,
    write_gem,
    xenium,
)
from scipy import io, sparse

import regionwise as rw
from regionwise.plot import maps
from regionwise.runner.scaffold import write_project
from regionwise.simulate.visium import write_matrix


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


def test_merscope_columns_may_be_in_any_order(tmp_path):
    for file in merscope(tmp_path / "in").glob("*.csv"):
        table = pd.read_csv(file, dtype=str).rename(columns={"Unnamed: 0": "EntityID"})
        table[[*table.columns[1:], table.columns[0]]].to_csv(file, index=False)
    assert_is_the_sample(rw.read(tmp_path / "in"))


@pytest.mark.parametrize("modality", ["st", "msi"])
def test_cosmx_protein_is_refused_as_such(tmp_path, modality):
    with pytest.raises(rw.InputError, match="holds protein imaging"):
        rw.read(cosmx(tmp_path / "stated", assay="protein"), modality=modality)
    counts = cosmx(tmp_path / "unstated", assay="") / "S1_exprMat_file.csv.gz"
    pd.read_csv(counts).assign(Gfap=20.37).to_csv(counts, index=False)
    with pytest.raises(rw.InputError, match="protein imaging"):
        rw.read(counts.parent, modality=modality)


def test_cosmx_cells_are_matched_by_their_names_alone(tmp_path):
    cells = cosmx(tmp_path / "in") / "S1_metadata_file.csv.gz"
    pd.read_csv(cells).drop(columns="cell_ID")[::-1].to_csv(cells, index=False)
    assert_is_the_sample(adata := rw.read(tmp_path / "in"))
    assert adata.uns["regionwise"]["y_up"]


def step(kind, axes="xy", output="global", **values):
    system = {"axes": [{"name": name} for name in axes]}
    return {"type": kind, "input": system, "output": system | {"name": output}, **values}


def transform(store, *steps):
    (store / "shapes/cells/.zgroup").write_text('{"zarr_format": 2}')
    (store / "shapes/cells/.zattrs").write_text(json.dumps({"axes": ["x", "y"], "coordinateTransformations": steps}))
    return store


@pytest.mark.parametrize("with_coordinates", [False, True])
@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([step("scale", scale=[1, 4])], XY * [1, 4]),
        ([step("scale", "yx", scale=[1, 4])], XY * [4, 1]),
        ([step("identity", output="other"), step("translation", translation=[5, 7])], np.add(XY, [5, 7])),
        ([step("affine", affine=[[0, -2, 1], [1, 0, 0]])], np.c_[1 - 2 * XY[:, 1], XY[:, 0]]),
        ([step("mapAxis", mapAxis={"x": "y", "y": "x"})], XY[:, ::-1]),
        (
            [step("sequence", transformations=[step("translation", translation=[1, 0]), step("scale", scale=[3, 2])])],
            np.add(XY, [1, 0]) * [3, 2],
        ),
    ],
)
def test_a_stores_transformation_places_its_cells(tmp_path, with_coordinates, steps, expected):
    store = transform(spatialdata(tmp_path / "in.zarr", with_coordinates), *steps)
    np.testing.assert_allclose(rw.read(store).obsm["spatial"], expected)


def test_a_tables_own_coordinates_keep_their_unit_and_are_not_transformed_twice(tmp_path):
    store = transform(spatialdata(tmp_path / "in.zarr"), step("scale", scale=[4, 4]))
    assert_is_the_sample(adata := rw.read(store))
    np.testing.assert_array_equal(adata.uns["regionwise"]["to_image"], 4 * np.eye(2, 3))
    shapes = shapely.to_wkb(shapely.points(XY / [1, 4]))
    pd.DataFrame({"geometry": shapes}, np.arange(12) + 5).to_parquet(store / "shapes/cells/shapes.parquet")
    assert_is_the_sample(rw.read(transform(store, step("scale", scale=[1, 4]))))
    with pytest.raises(rw.InputError, match=r"cannot apply the transformation .*displacements"):
        rw.read(transform(store, step("displacements")))


def test_ids_with_a_decimal_point_a_column_of_notes_and_grouped_areas_mislead_nothing(tmp_path):
    counts, cells = sorted(cosmx(tmp_path / "in").iterdir())
    pd.read_csv(counts).astype(float).assign(Remarks="checked").to_csv(counts, index=False)
    pd.read_csv(cells).assign(Area="10,000").to_csv(cells, index=False)
    assert_is_the_sample(adata := rw.read(tmp_path / "in"))
    assert "microns_per_unit" not in adata.uns["regionwise"]


@pytest.mark.parametrize("y_up", [False, True])
def test_a_map_runs_either_way_above_its_scale_bar(y_up):
    ax = Figure().subplots()
    maps.value_map(ax, XY, XY[:, 1], None)
    maps.orient(ax, y_up)
    maps.scale_bar(ax, 1)
    heights = ax.transData.transform([*XY[np.argsort(XY[:, 1])], ax.texts[0].get_position()])[:, 1]
    assert ((heights[-2] > heights[0]), heights.argmin()) == (y_up, 12)


@pytest.mark.parametrize(("write", "y_up"), [(cosmx, True), (xenium, False)])
def test_maps_run_the_way_their_maker_draws_them(tmp_path, write, y_up):
    adata = rw.preprocess(rw.read(write(tmp_path / "in")), min_spots=1)
    adata.obs["region"] = "1"
    for figure in (rw.plot.regions(adata), rw.plot.features(adata, "Gfap")):
        assert figure.axes[0].yaxis_inverted() != y_up
