import gzip

import numpy as np
import pandas as pd
import pytest
from helpers import small_table

import regionwise as rw
from regionwise.io.text import numbered_lines

TABLE = small_table(side=4, n_genes=5)
XY = np.array([name.split("x") for name in TABLE.index], dtype=float)
CLEAN = TABLE.to_csv()
WITH_XY = TABLE.assign(x=XY[:, 0], y=XY[:, 1]).rename_axis("spot")

FORMS = {
    "tabs": TABLE.to_csv(sep="\t"),
    "semicolons": TABLE.to_csv(sep=";"),
    "decimal commas": WITH_XY.astype(float).to_csv(sep=";", decimal=","),
    "byte-order mark": "\ufeff" + WITH_XY.to_csv(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "upper-case header": WITH_XY.rename(columns={"x": "X", "y": "Y"}).rename_axis("SPOT").to_csv(),
    "stray spaces": CLEAN.replace(",", " , "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "title": "Slide 3, second run\n\n" + CLEAN,
    "padded title": "Slide 3,,,,,\n" + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "R write.table": TABLE.to_csv(sep=" ", index_label=False, quoting=2),
    "R short header": TABLE.to_csv(sep="\t", index_label=False),
    "R row numbers": WITH_XY.reset_index().set_axis(range(1, 17)).to_csv(quoting=2),
    "R row numbers read back": WITH_XY.reset_index().rename_axis("X").to_csv(),
    "no ids": WITH_XY.to_csv(index=False),
    "genes in rows": TABLE.T.to_csv(),
    "genes in rows, named": TABLE.T.rename_axis("Gene").to_csv(sep="\t"),
    "genes and coordinates in rows": WITH_XY.T.to_csv(),
    "a note with a line break": WITH_XY.assign(note="one\ntwo").to_csv(),
    "no-break spaces": CLEAN.replace(",", "\xa0,"),
    "a note with semicolons": WITH_XY.assign(note="a; b").to_csv(),
    "Seurat's columns": WITH_XY.assign(tissue=1, row=3, col=4, nCount_SCT=7, **{"percent.mt": 3}).to_csv(),
    "a cell's columns": WITH_XY.assign(Area=5000, fov=1, leiden=0, transcript_count=3, **{"Max.DAPI": 9}).to_csv(),
    "a measurement with an unknown name": WITH_XY.assign(stiffness=0.25).to_csv(),
    "metadata in rows": WITH_XY.assign(total_counts=9, leiden=1).T.to_csv(),
    "metadata columns": WITH_XY.assign(total_counts=9, note="a, b").to_csv(),
}


def write(tmp_path, text, name="counts.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    return tmp_path / name


def assert_is_table(adata):
    np.testing.assert_array_equal(adata.X.toarray(), TABLE)
    np.testing.assert_array_equal(adata.obsm["spatial"], XY)
    assert list(adata.var_names) == list(TABLE.columns)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(tmp_path, form):
    adata = rw.read(write(tmp_path, FORMS[form]))
    assert_is_table(adata)
    assert list(adata.obs_names) == list(TABLE.index)


def test_gzip(tmp_path):
    (tmp_path / "counts.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert_is_table(rw.read(tmp_path / "counts.csv.gz"))


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("suffixes", [("-1", ""), ("", "-1"), (".1", "-1")])
def test_coordinates_and_labels_in_second_files(tmp_path, suffixes, transpose):
    barcodes = pd.Index([f"ACGTACGTACGTAC{a}{b}" for a in "ACGT" for b in "ACGT"])
    counts = TABLE.set_axis(barcodes + suffixes[0])
    side = pd.DataFrame({"Barcode": barcodes + suffixes[1], "X": XY[:, 0], "Y": XY[:, 1]})[::-1]
    labels = side[["Barcode"]].assign(Annotation=["Na+", "010"] * 8)[1:]
    adata = rw.read(
        write(tmp_path, (counts.T if transpose else counts).to_csv()),
        coordinates=write(tmp_path, "Positions\n" + side.to_csv(sep=";", decimal=",", index=False), "xy.csv"),
        labels=write(tmp_path, labels.to_csv(), "labels.csv"),
    )
    assert_is_table(adata)
    assert adata.obs["label"].tolist()[:15] == ["010", "Na+"] * 7 + ["010"]
    assert adata.obs["label"].isna().sum() == 1


def test_a_table_keyed_by_position_selects_spots(tmp_path):
    side = pd.DataFrame(np.c_[XY, XY * 10, XY[:, 0] > 0], columns=["x", "y", "pixel_x", "pixel_y", "selected"])
    adata = rw.read(write(tmp_path, CLEAN), coordinates=write(tmp_path, side[::-1].to_csv(index=False), "xy.csv"))
    np.testing.assert_array_equal(adata.obsm["spatial"], XY * 10)
    assert rw.preprocess(adata).n_obs == 12


def test_ids_and_symbols_are_both_kept(tmp_path):
    names = ["TBCE ENSG00000000001", "TBCE ENSG00000000002", "ENSG00000000003.7", "NA", "010"]
    gene_map = write(tmp_path, "gene_id,gene_type,gene_name\nENSG00000000003.2,coding,CD74\n", "map.csv")
    var = rw.read(write(tmp_path, TABLE.set_axis(names, axis=1).to_csv()), gene_map=gene_map).var
    assert list(var.index) == ["TBCE", "TBCE-1", "CD74", "NA", "010"]
    assert list(var["symbol"][:2]) == ["TBCE", "TBCE"]
    assert list(var["gene_id"][:3]) == ["ENSG00000000001", "ENSG00000000002", "ENSG00000000003.7"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((-TABLE).to_csv(), "negative values"),
        (np.log1p(TABLE).to_csv(), "log-transformed"),
        (TABLE.rename(index=lambda name: f"spot {name}").to_csv(), "have no coordinates"),
        (CLEAN + "9x9,1,2\n", "line 18, column 'g2': the value is missing"),
        (CLEAN + "9x9,1,2,3,4,5,6\n", "line 18: 7 cells"),
        (CLEAN + "9x9,1,2,3,many,5\n", "line 18, column 'g3': 'many' is not"),
        (CLEAN + "0x0,1,2,3,4,5\n", "repeats the spot '0x0'"),
        (FORMS["tabs"] + "9x9\t1,000\t2\t3\t4\t5\n", "thousands separator"),
        (CLEAN + "Total,1,2,3,4,5\n", "row or column 'Total'"),
        (CLEAN + '"9x9,1,2,3,4,5\n', "line 18: a quote is opened"),
        ("x,y,,g1\n1,1,2,3\n", "values without a name"),
        (",g1,g2\n", "no rows"),
        ("", "is empty"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_tables_get_one_line(tmp_path, text, cause):
    with pytest.raises(rw.InputError, match=cause) as caught:
        rw.read(write(tmp_path, text))
    assert "\n" not in str(caught.value)


def test_a_spot_that_a_full_list_of_positions_lacks_is_an_error(tmp_path):
    side = WITH_XY[["x", "y"]].assign(in_tissue=[1] * 15 + [0])[1:]
    with pytest.raises(rw.InputError, match=r"1 of 16 spots have no coordinates .*'0x0'"):
        rw.read(write(tmp_path, CLEAN), coordinates=write(tmp_path, side.to_csv(), "xy.csv"))


def test_masses_are_named_alike_however_they_were_saved(tmp_path):
    adata = rw.read(write(tmp_path, "X;Y;400,12;X500.5;m/z 600.25\n1;1;0,5;2;3\n2;1;1,25;2;3\n"), modality="msi")
    assert list(adata.var_names) == ["400.12", "500.5", "600.25"]
    assert adata.X[:, 0].toarray().ravel().tolist() == [0.5, 1.25]


def test_genes_whose_names_resemble_metadata_stay_genes(tmp_path):
    names = ["MAX", "MAX ENSG00000125952", "row", "PC", "ID1"]
    assert rw.read(write(tmp_path, TABLE.set_axis(names, axis=1).to_csv())).n_vars == 5


def test_a_table_of_peaks_keeps_only_masses_and_says_what_it_took(tmp_path):
    adata = rw.read(write(tmp_path, "pixel,x,y,laser,400.1,500.2\n1,1,1,7,1.5,2\n2,1,2,7,1,2\n"), modality="msi")
    assert list(adata.var_names) == ["400.1", "500.2"]
    assert adata.uns["regionwise"]["read"]["notes"] == [
        "These columns were taken as features: '400.1' to '500.2' (2 in all).",
        "These columns were taken as metadata: 'pixel', 'laser'.",
        "Coordinates were taken from the columns 'x' and 'y'.",
    ]


@pytest.mark.parametrize("separator", ";\t")
def test_points_between_thousands_are_refused_by_cell(tmp_path, separator):
    counts, xy = "spot;Gfap;Mbp\n1x1;3;2.000\n1x2;4;950\n", "spot;x;y\n1x1;900;1\n1x2;1.100;1\n"
    counts, xy = (text.replace(";", separator) for text in (counts, xy))
    with pytest.raises(rw.InputError, match=r"line 2, column 'Mbp': the mark in '2\.000'"):
        rw.read(write(tmp_path, counts))
    with pytest.raises(rw.InputError, match=r"line 3, column 'x': the mark in '1\.100'"):
        rw.read(write(tmp_path, counts.replace(".", "")), coordinates=write(tmp_path, xy, "xy.csv"))


@pytest.mark.parametrize(("separator", "shift"), [(",", 1.125), ("\t", 1.125), (";", 0.125)])
def test_three_decimals_are_decimals_where_the_file_shows_it(tmp_path, separator, shift):
    table = WITH_XY.assign(x=XY[:, 0] + shift, y=XY[:, 1] + shift)
    np.testing.assert_array_equal(rw.read(write(tmp_path, table.to_csv(sep=separator))).obsm["spatial"], XY + shift)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"spot","label"\n"s1","a"\n"s2",NA\n"s3","NA"\n', ["a", "-", "NA"]),
        ("spot,label\ns1,a\ns2,#N/A\ns3,b\n", ["a", "-", "b"]),
        ("s1,a\ns2,layer\ns3,b\n", ["a", "layer", "b"]),
    ],
)
def test_missing_labels_and_a_missing_header(tmp_path, text, expected):
    counts = write(tmp_path, "spot,x,y,G\ns1,1,1,1\ns2,2,1,1\ns3,3,1,1\n")
    labels = rw.read(counts, labels=write(tmp_path, text, "labels.csv")).obs["label"]
    assert labels.astype(object).fillna("-").tolist() == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.xlsx", "a spreadsheet"), ("a.RDS", "an R object")],
)
def test_other_formats_are_named(tmp_path, name, cause):
    with pytest.raises(rw.InputError, match=cause):
        rw.read(write(tmp_path, "#FileFormat=GEMv0.1\ngeneID\tx\ty\tMIDCount\nGfap\t1\t2\t1\nMbp\t2\t2\t3\n", name))


def test_genes_that_became_dates_are_pointed_out(tmp_path):
    adata = rw.read(write(tmp_path, TABLE.set_axis(["1-Mar", "MARCH2", "2-Sep", "Sept9", "Dec1"], axis=1).to_csv()))
    assert "2 gene names into dates ('1-Mar', '2-Sep')" in adata.uns["regionwise"]["read"]["notes"][-1]


def test_utf_8_with_unusual_characters_is_not_taken_for_windows_text(tmp_path):
    text = "name,formula,charge\na,C\u2084\u2082H8,\u22121"
    (path := tmp_path / "a.csv").write_text(text, encoding="utf-8")
    assert [line for _, line in numbered_lines(path)] == text.splitlines()
