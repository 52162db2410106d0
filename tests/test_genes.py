import numpy as np
import pandas as pd
import pytest
from helpers import small_table

import regionwise as rw
from regionwise.genes import Genes, symbols_for
from regionwise.report.gene_names import searchable_names
from regionwise.report.methods import sentences

MBP, SEPTIN7, CO1 = "ENSG00000197971", "ENSG00000122545", "ENSG00000198804"


def genes(*names):
    return Genes(pd.DataFrame(index=list(names)))


def test_ids_of_both_species_become_symbols_and_other_names_stay():
    names = [f"{MBP}.12", "ENSMUSG00000037625", "ENSRNOG00000016516", "ENSG00000000001", "GFP"]
    assert symbols_for(names) == ["MBP", "Cldn11", *names[2:]]
    assert symbols_for([MBP, "MBP"]) == [MBP, "MBP"]


@pytest.mark.parametrize("listed", ["SEPT7", "SEPTIN7", SEPTIN7, f"{SEPTIN7}.3"])
def test_a_gene_is_found_by_any_of_its_names(listed):
    assert genes("ACTB", listed).find(["Sept7", "SEPTIN7", SEPTIN7, "MBP", "nothing"]).tolist() == [1, 1, 1, -1, -1]


def test_another_genes_symbol_is_no_alias():
    assert genes("PRG2", "MS4A1").find(["MBP", "CD20"]).tolist() == [-1, 1]  # PRG2 encodes the major basic protein


def test_a_tables_own_name_goes_before_a_synonym():
    assert genes("SEPT7", "SEPTIN7").find(["sept7", "septin7", SEPTIN7]).tolist() == [0, 1, 1]


def test_the_page_can_tell_unmeasured_genes_from_unknown_names():
    synonyms, unmeasured = searchable_names(pd.DataFrame(index=["SEPT7", "ACTB"]))
    assert {"SEPTIN7", SEPTIN7} <= set(synonyms[0])
    assert {"MBP", MBP} <= set(unmeasured)
    assert not {"SEPTIN7", "ACTB"} & set(unmeasured)


def test_a_table_of_ids_is_analysed_under_symbols(tmp_path):
    table = small_table().rename(columns={"g0": MBP, "g1": CO1})
    table.to_csv(tmp_path / "ids.csv")
    adata = rw.preprocess(rw.read(tmp_path / "ids.csv"))
    assert adata.var.loc[["MBP", "MT-CO1"], "gene_id"].tolist() == [MBP, CO1]
    assert "mitochondrial" in sentences(adata, ["qc"])
    rw.impute(adata)
    assert np.array_equal(rw.denoised(adata, MBP), adata[:, "MBP"].layers["imputed"])


def test_gene_sets_may_use_former_symbols_and_ids(tmp_path):
    symbols = ["SEPTIN7", "MBP", "ACTB", "GAPDH", "CD3E"]
    markers = pd.DataFrame({"region": "1", "feature": symbols, "marker": [True, True, False, False, False]})
    (sets := tmp_path / "sets.gmt").write_text(f"old\t\tSEPT7\t{MBP}\tACTB\n")
    assert rw.enrich(markers, [sets])[["genes", "set_size"]].to_numpy().tolist() == [["MBP;SEPTIN7", 3]]
    assert rw.enrich(markers, [sets], synonyms=False).empty
