import numpy as np
import pandas as pd
import pytest
from helpers import as_adata
from scipy import sparse

import regionwise as rw
from regionwise.core.home import CELL_TYPES, ROOT
from regionwise.genes import species_of
from regionwise.io.cell_types import read_cell_types
from regionwise.simulate.slides import hexagonal_lattice, simulate_slide

FAT = ["ADIPOQ", "PLIN1", "FABP4", "LPL", "CIDEC", "GPD1"]
REAL = {
    "visium_mouse_brain/Visium_Cortex_varnorm.csv.gz": {"Plp1": "Oligodendrocytes", "Ttr": "Choroid plexus"},
    "her2st/H1.tsv.gz": {"ADIPOQ": "Fat", "SCGB2A2": "Breast glands"},
    "melanoma/raw.csv": {"MS4A1": "B cells"},
}


def known_genes():
    return read_cell_types(ROOT / CELL_TYPES)["gene"].unique()


@pytest.fixture(scope="module")
def slide():
    """Its genes have the lists' names at random, but the first region's leading markers are those of fat."""
    adata = rw.preprocess(as_adata(simulate_slide(hexagonal_lattice(24, 24), n_regions=3, n_genes=700)))
    rw.detect_regions(adata)
    leading = rw.find_markers(adata).query("region == '1'")["feature"][: len(FAT)]
    names = pd.Series(
        np.random.default_rng(0).permutation(np.setdiff1d(known_genes(), FAT))[: adata.n_vars], adata.var_names
    )
    names[leading] = FAT
    adata.var_names = adata.var["symbol"] = names.to_numpy()
    return adata


def test_a_region_is_named_for_its_type_and_the_others_for_their_markers(slide):
    table, markers = rw.name_regions(slide).set_index("region"), rw.find_markers(slide)
    assert list(table["cell_type"]) == ["Fat (adipocytes)", "", ""]
    assert all(gene in table.at["1", "evidence"] for gene in [*FAT, "model-labelled"])
    assert table.at["2", "name"] == "High " + ", ".join(markers.query("region == '2'")["feature"][:2])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gmt", "Mine\t\tAdipoq\tPlin1\tFabp4\tLpl\n"),
        ("a.csv", 'My lists\n\nCell Type;Markers\nMine;"adipoq, plin1, fabp4, lpl"\n'),
        ("a.tsv", "gene\tname\tspecies\n" + "".join(f"{g}\tMine\tMm Hs\n" for g in FAT[:4])),
    ],
)
def test_the_users_lists_go_first(slide, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert rw.name_regions(slide, [tmp_path / name])["name"][0] == "Mine"


def test_one_rich_corner_does_not_name_a_region(slide):
    adata = slide.copy()
    is_fat = (adata.obs["region"] == "1").to_numpy()
    counts = adata.X.toarray()
    counts[np.ix_(~is_fat | (np.cumsum(is_fat) > 30), adata.var_names.isin(FAT))] = 0
    adata.X = sparse.csr_matrix(counts)
    assert rw.name_regions(adata)["cell_type"][0] == ""
    adata.obs["region"] = np.where(is_fat & (np.cumsum(is_fat) <= 30), "1", "2")
    assert rw.name_regions(adata)["cell_type"][0] == "Fat (adipocytes)"


def test_a_list_without_its_columns_is_refused(slide, tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,2\n")
    with pytest.raises(rw.InputError, match="needs the columns 'name' and 'genes'"):
        rw.name_regions(slide, [tmp_path / "a.csv"])


def shuffled_types(adata, times):
    markers, rng, copy = rw.find_markers(adata), np.random.default_rng(0), adata.copy()
    for _ in range(times):
        copy.var["symbol"] = rng.permutation(adata.var["symbol"].to_numpy())
        yield from filter(None, rw.name_regions(copy, markers=markers)["cell_type"])


def test_with_shuffled_names_nothing_is_a_cell_type(slide):
    assert list(shuffled_types(slide, 20)) == []


def test_regions_without_markers_still_have_names_of_their_own():
    adata = rw.preprocess(as_adata(simulate_slide(hexagonal_lattice(15, 15), n_regions=1, n_genes=100)))
    adata.obs["region"] = (np.arange(adata.n_obs) % 3 + 1).astype(str)
    assert list(rw.name_regions(adata)["name"]) == ["No markers", "No markers (2)", "No markers (3)"]


@pytest.mark.parametrize(
    ("symbols", "ids", "species"),
    [
        (["ACTB", "MBP"], None, "human"),
        (["Actb", "Mbp"], None, "mouse"),
        (["ACTB"] * 10, ["ENSMUSG01"] * 10, "mouse"),
        (["ACTB"] * 50 + ["1500015O10RIK"] * 10, None, "mouse"),
        (["Actb", "Mbp"], ["ENSRNOG01", "ENSRNOG02"], "unknown"),
        (["actb1", "mbpa"], None, "unknown"),
    ],
)
def test_the_species_is_recognised(symbols, ids, species):
    assert species_of(pd.Series(symbols), pd.Series(ids or symbols)) == species


@pytest.mark.parametrize("path", REAL)
def test_real_tissue_is_named_for_what_it_is(data, path):
    adata = rw.preprocess(rw.read(data / path))
    rw.detect_regions(adata)
    names = rw.name_regions(adata).set_index("region")["name"]
    for gene, name in REAL[path].items():
        richest = np.argsort(-adata[:, gene].layers["cpm"].toarray().ravel())[:10]
        assert names[adata.obs["subregion"].iloc[richest].mode()[0]].startswith(name)
    assert list(shuffled_types(adata, 5)) == []
