import numpy as np
import pytest
from helpers import as_image
from scipy import sparse

import regionwise as rw
from regionwise.io.imzml_writer import write_imzml
from regionwise.simulate.slides import square_lattice, uneven_depth

PC_34_1 = "C42H82NO8P"  # 759.5778; its M+H is 760.5851, its M+K 798.5410, and its M+Cl 794.5472


def image(ions, seed=0):
    """Each ion is its m/z, its height, and which of several pictures it follows."""
    rng = np.random.default_rng(seed)
    mz, heights, pictures = np.transpose(ions)
    values = heights * rng.lognormal(0, 0.6, (900, int(pictures.max()) + 1))[:, pictures.astype(int)]
    values *= rng.lognormal(0, 0.1, values.shape) * uneven_depth(square_lattice(30, 30), 1, rng)[:, None]
    adata = as_image(values, 30)
    adata.var_names = [f"{mass:.4f}" for mass in mz]
    return rw.preprocess(adata)


def test_isotopes_need_the_mass_the_height_and_the_picture():
    series = [(760.5851, 100, 0), (761.5884, 46, 0), (762.5918, 11, 0)]
    doubly = [(900.5000, 50, 4), (901.0017, 50, 4), (901.5034, 25, 4)]
    others = [(500.3, 100, 1), (501.3034, 28, 2), (600.3, 20, 3), (601.3034, 90, 3), (700.3, 100, 5), (701.33, 40, 5)]
    table = rw.group_isotopes(image(series + doubly + others))
    assert list(table["isotope"]) == [0, 1, 2, 0, 1, 2] + [0] * 6
    assert list(table["parent"][:6]) == ["760.5851"] * 3 + ["900.5000"] * 3
    assert list(table["charge"][:6]) == [1, 1, 1, 2, 2, 2]
    assert table["ratio"][1] == pytest.approx(0.46, rel=0.03)


def test_an_uneven_ion_current_makes_no_isotopes():
    ions = [(400 + 10 * (i // 2) + 1.0034 * (i % 2), 100 / (1 + 2 * (i % 2)), i) for i in range(80)]
    assert rw.group_isotopes(image(ions))["isotope"].sum() == 0


def test_mean_spectra_are_the_regions_means():
    adata = image([(500.1, 1, 0), (600.2, 3, 1)])
    adata.obs["region"] = np.repeat(["a", "b"], 450)
    table = rw.mean_spectra(adata)
    np.testing.assert_allclose(
        table["mean"], adata.layers["cpm"].toarray().reshape(2, 450, 2).mean(axis=1).ravel(), 1e-4
    )
    assert list(table["mz"]) == [500.1, 600.2] * 2


@pytest.mark.parametrize(
    "text",
    [
        f"name,formula\nPC 34:1,{PC_34_1}\nA class,C8H16NO6PR2\n",
        "Lipids\n\nName;Exact Mass\nPC 34:1;759,5778\n",
        "Abbreviation*\tFormula (pH7.3)\tCharge (pH7.3)\tMass (pH7.3)\nPC 34:1\tC42H83NO8P\t1\t761.08\n",
    ],
)
def test_a_compound_is_found_by_its_adducts(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    adata = image([(760.5859, 100, 0), (761.5892, 46, 0), (794.5472, 50, 1), (798.5410, 50, 2), (798.5510, 50, 3)])
    table = rw.identify_ions(adata, tmp_path / "a.csv", polarity="Pos")
    assert table[["feature", "putative_name", "adduct"]].to_numpy().tolist() == [
        ["760.5859", "PC 34:1", "+H"],
        ["798.5410", "PC 34:1", "+K"],
    ]
    assert list(table["ppm_error"]) == pytest.approx([1.08, 0], abs=0.1)
    assert list(table["isotope_fit"]) == ["not seen" if "Exact" in text else "fits", "not seen"]
    assert list(rw.identify_ions(adata, tmp_path / "a.csv", polarity="-")["adduct"]) == ["+Cl"]


def test_the_expected_isotope_follows_natural_abundances(tmp_path):
    (tmp_path / "a.csv").write_text(f"name,formula\nPC,{PC_34_1}\n")
    adata = image([(760.5851, 100, 0), (761.5884, 15, 0), (500.0, 50, 1)])
    table = rw.identify_ions(adata, tmp_path / "a.csv", polarity="+")
    by_hand = 42 * 1.07 / 98.93 + 83 * 0.000115 + 0.00365 + 8 * 0.00038
    assert table[["expected_isotope", "isotope_fit"]].iloc[0].tolist() == [pytest.approx(by_hand, abs=1e-3), "differs"]


def test_the_files_polarity_is_taken(tmp_path):
    spectra = [(np.array([760.5851, 794.5472]), np.ones(2, np.float32))] * 25
    write_imzml(path := tmp_path / "a.imzML", square_lattice(5, 5).astype(int), spectra)
    term = '<cvParam cvRef="MS" accession="MS:1000129" name="negative scan"/>'
    path.write_text(path.read_text().replace("</spectrum>", f"{term}</spectrum>"))
    (tmp_path / "a.csv").write_text(f"name,formula\nPC,{PC_34_1}\n")
    assert list(rw.identify_ions(rw.preprocess(rw.read(path)), tmp_path / "a.csv")["adduct"]) == ["+Cl"]


@pytest.mark.parametrize(
    ("text", "polarity", "adduct"),
    [
        ("name,formula\nA,C7H16NO2\n", "+", "M+"),
        ("name,formula\nA,C7H16NO2+\n", "+", "M+"),
        ("name,formula,charge\nA,C7H16NO2,1\n", "+", "M+"),
        ("name,formula\nA,C7H15NO2\n", "+", "+H"),
        ("name,formula\nA,[C24H20B]-\n", "-", "M-"),
    ],
)
def test_a_compound_may_be_an_ion_by_itself(tmp_path, text, polarity, adduct):
    (tmp_path / "a.csv").write_text(text)
    adata = image([(146.11756, 100, 0), (319.16636, 100, 1), (147.12483, 50, 2)])  # the last is acetylcholine and H+
    table = rw.identify_ions(adata, tmp_path / "a.csv", polarity=polarity)
    assert table[["feature", "adduct"]].to_numpy().tolist() == [["146.1176" if polarity == "+" else "319.1664", adduct]]
    assert table["ppm_error"][0] == pytest.approx(0, abs=0.4)


def test_the_background_makes_no_isotopes():
    adata = image([(500.3, 100, 0), (501.3034, 28, 1), (700.0, 1000, 2)])
    adata.obs["background"] = np.arange(900) < 500
    adata.layers["smoothed"] = sparse.csr_matrix(adata.layers["smoothed"].multiply(np.arange(900)[:, None] >= 500))
    assert rw.group_isotopes(adata)["isotope"].sum() == 0
    del adata.obs["background"]
    assert rw.group_isotopes(adata)["isotope"].sum() == 1


def test_the_background_counts_only_in_its_own_regions_spectrum():
    adata = image([(500.1, 1, 0), (600.2, 3, 1)])
    adata.obs["region"], adata.obs["background"] = np.repeat(["a", "b"], 450), np.arange(900) < 500
    values = adata.layers["cpm"].toarray()
    np.testing.assert_allclose(rw.mean_spectra(adata)["mean"], [*values[:450].mean(0), *values[500:].mean(0)], 1e-4)
