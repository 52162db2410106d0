import pandas as pd
import pytest

from regionwise import InputError
from regionwise.io.compounds import read_compounds

HYDROGEN = 1.007825
PC, CHOLINE, CITRATE = 759.577805, 104.107539, 192.027003  # C42H82NO8P, C5H14NO and C6H8O7


def read(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, encoding="utf-8-sig")
    return read_compounds(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "text",
    [
        "name,formula\nPC,C42H82NO8P\ncitrate,C6H8O7\n",
        "name,formula,charge\nPC,C42H82NO8P,1\ncitrate,C6H8O7,-1\n",
        "name,formula,charge\nPC,C42H82NO8P,+\ncitrate,C6H8O7,2-\n",
        "name,formula,charge\nPC,C42H82NO8P,positive\ncitrate,C6H8O7,\n",
        "name,formula,adduct,charge\nPC,C42H82NO8P,[M+2H]2+,2\ncitrate,C6H8O7,[M-2H]2-,-2\n",
        "name,formula,charge\nPC,C42H82NO8P,0\ncitrate,C6H5O7,-3.0\n",
        "name,formula\nPC,C₄₂H₈₂NO₈P\ncitrate,C6H5O7-3\n",
        "name,formula\nPC,C42 H82 N O8 P\ncitrate,[C6H6O7]2-\n",
        "name,Formula (pH7.3),Charge (pH7.3)\nPC,C42H83NO8P,1\ncitrate,C6H6O7,-2\n",
    ],
)
def test_a_charge_never_moves_the_neutral_mass(tmp_path, text):
    table = read(tmp_path, text)
    assert list(table["formula"]) == ["C42H82NO8P", "C6H8O7"]
    assert list(table["mass"]) == pytest.approx([PC, CITRATE], abs=1e-5)
    assert list(table["charge"]) == [0, 0]


@pytest.mark.parametrize("formula", ["C5H14NO+", "[C5H14NO]+", "C5H14NO(1+)", "C5H14NO+1", "C5H14NO 1+", "C₅H₁₄NO⁺"])
def test_a_sign_makes_a_cation(tmp_path, formula):
    table = read(tmp_path, f"name,formula\ncholine,{formula}\n")
    assert table.to_numpy().tolist() == [["choline", "C5H14NO", pytest.approx(CHOLINE - HYDROGEN, abs=1e-5), 1]]


def test_a_cation_among_neutral_formulas_with_their_adducts_charges(tmp_path):
    table = read(tmp_path, "name,formula,charge\nPC,C42H82NO8P,1\ncholine,C5H14NO,1\n")
    assert list(table["mass"]) == pytest.approx([PC, CHOLINE - HYDROGEN], abs=1e-5)
    assert list(table["charge"]) == [0, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,mz\na,1\n", "no column 'formula'"),
        ("name,formula\na,?\n", "can be read"),
        ("name,formula,charge\na,C6H8O7,-2\n", "line 2: the charge -2 could be that of C6H8O7 or that of its adduct"),
        ("name,formula,charge\na,C6H8O7,0.5\n", "line 2: the charge '0.5' is not a whole number"),
    ],
)
def test_a_table_without_sure_masses_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_swisslipids_masses_are_its_own(data):
    path = data / "mass_tables/swisslipids_species.tsv"
    listed = pd.read_csv(path, sep="\t").drop_duplicates("Abbreviation*").set_index("Abbreviation*")
    masses = read_compounds(path).drop_duplicates("name").set_index("name")["mass"]
    assert (masses - listed["Exact Mass (neutral form)"]).dropna().abs().lt(1e-4).mean() > 0.99
