import anndata
import numpy as np
import pytest
from helpers import as_adata

import regionwise as rw
from regionwise.runner.scaffold import write_project
from regionwise.runner.sheet import read_sheet
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide

LATTICE = hexagonal_lattice(12, 12)
CELLS = [np.random.default_rng(seed).uniform(0, 12, (144, 2)) for seed in range(2)]


def two(column, first=LATTICE, second=LATTICE + 0.2):
    parts = {
        name: as_adata(simulate_slide(xy, n_genes=20, seed=ord(name))) for name, xy in (("A", first), ("B", second))
    }
    return anndata.concat(parts, label=column, index_unique="_"), parts


def saved(tmp_path, adata):
    adata.write_h5ad(tmp_path / "a.h5ad")
    return tmp_path / "a.h5ad"


@pytest.mark.parametrize(
    ("column", "places"),
    [("sample_id", (LATTICE, LATTICE + 0.2)), ("Schnitt", (LATTICE, LATTICE)), ("orig.ident", CELLS)],
)
def test_sections_on_top_of_each_other_are_refused_and_one_can_be_picked(tmp_path, column, places):
    adata, parts = two(column, *places)
    for attempt in (lambda: rw.read(saved(tmp_path, adata)), lambda: rw.preprocess(adata)):
        with pytest.raises(rw.InputError, match=rf"2 sections, told apart by the column '{column}' \('A', 'B'\)"):
            attempt()
    with pytest.raises(rw.InputError, match="'C' is not one of them"):
        rw.read(tmp_path / "a.h5ad", section="C")
    np.testing.assert_array_equal(rw.read(tmp_path / "a.h5ad", section="b").X.toarray(), parts["B"].X.toarray())


def test_a_table_with_repeated_ids_and_numbered_sections(tmp_path):
    adata, parts = two("section")
    table = adata.to_df().assign(
        x=adata.obsm["spatial"][:, 0], y=adata.obsm["spatial"][:, 1], Slice=[1] * 144 + [2] * 144
    )
    table.set_axis([f"s{i % 144}" for i in range(288)]).to_csv(tmp_path / "a.csv")
    np.testing.assert_array_equal(rw.read(tmp_path / "a.csv", section=2).X.toarray(), parts["B"].X.toarray())


def test_a_stack_in_z_is_several_sections(tmp_path):
    adata, _ = two("section")
    adata.obsm["spatial"] = np.c_[adata.obsm["spatial"], adata.obs.pop("section").cat.codes * 0.5]
    with pytest.raises(rw.InputError, match=r"column 'z' \('0', '0.5'\)"):
        rw.read(saved(tmp_path, adata))


def test_one_section_is_never_taken_for_several(tmp_path):
    rng = np.random.default_rng(0)
    for xy, names in ((LATTICE, ["batch", "cluster"]), (CELLS[0], ["cell_type"])):
        adata = as_adata(simulate_slide(xy, n_genes=20))
        adata.obs = adata.obs.assign(**{name: rng.integers(0, 3, 144) for name in names}, section="7", line=xy[:, 1])
        assert rw.read(saved(tmp_path, adata), section="my note").n_obs == 144


def test_sections_side_by_side_are_read_together_or_alone(tmp_path):
    path = saved(tmp_path, two("section", LATTICE, LATTICE + np.array([20, 0]))[0])
    assert (rw.read(path).n_obs, rw.read(path, section="A").n_obs) == (288, 144)


def test_each_library_keeps_its_own_image(tmp_path):
    adata, _ = two("library_id")
    adata.uns["spatial"] = {
        name: {"images": {"lowres": np.full((4, 4, 3), shade)}, "scalefactors": {"tissue_lowres_scalef": 1.0}}
        for name, shade in (("A", 0.1), ("B", 0.9))
    }
    for picked in (rw.read(saved(tmp_path, adata), section="B"), rw.read(saved(tmp_path, adata[144:].copy()))):
        assert picked.uns["spatial"]["slide"]["images"]["lowres"].max() == 0.9


def test_init_writes_a_row_for_each_section_of_the_heart(data, tmp_path):
    write_project([data / "fetal_heart/nine_sections.h5ad", data / "msi_bladder/79_ions.h5ad"], tmp_path)
    *hearts, bladder = read_sheet(tmp_path / "samples.tsv").samples.values()
    assert [(sample.name, sample.cells["section"]) for sample in hearts] == [
        (f"nine_sections_{i}", i) for i in "123456789"
    ]
    assert (bladder.modality, bladder.cells.get("section")) == ("msi", None)
    assert rw.read(hearts[4].path, section=hearts[4].cells["section"]).n_obs == 209
