import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from helpers import as_adata, read_labelled
from sklearn.metrics import adjusted_rand_score

import regionwise as rw
from regionwise.cohort.matching import match_genes, match_ions
from regionwise.genes import nomenclature
from regionwise.io.imzml_writer import write_imzml
from regionwise.simulate.slides import Programmes, gene_programmes, hexagonal_lattice, simulate_slide, square_lattice
from regionwise.stored.concatenation import concatenate

PLANTED = [f"g{gene}" for gene in range(25)]
CONDITIONS = {f"s{i}": "control" if i < 3 else "treated" for i in range(6)}


def cohort(seed, off_in_controls=0):
    """Six slides with gene-wise batch effects and a tenfold range of depth. One lacks a region."""
    rng = np.random.default_rng(seed)
    base, samples = gene_programmes(500, 4, rng), {}
    for i, name in enumerate(CONDITIONS):
        shares = base.shares * rng.lognormal(0, 0.2, 500)
        shares[0, :25] *= 4 if i >= 3 else 1
        shares[:, 100 : 100 + off_in_controls] = 0.002 if i >= 3 else 0
        shares = (shares / shares.sum(axis=1, keepdims=True))[: 3 if i == 1 else 4]
        slide = simulate_slide(
            hexagonal_lattice(22, 22),
            programmes=Programmes(shares, base.marks),
            depth=[800, 2500, 8000][i % 3],
            seed=10 * seed + i,
        )
        samples[name] = rw.preprocess(as_adata(slide))
    return samples


def test_shared_regions_and_planted_genes_are_found():
    false_shares = []
    for seed in range(6):
        samples = cohort(seed)
        pooled = rw.detect_joint_regions(samples)
        truth = np.concatenate([adata.obs["truth"] for adata in samples.values()])
        assert adjusted_rand_score(truth, pooled.obs["region"]) >= 0.9
        hits = rw.compare_conditions(pooled, CONDITIONS).query("p_adjusted < 0.05")
        is_true = hits["feature"].isin(PLANTED) & (hits["region"] == pooled.obs["region"][truth == 0].mode()[0])
        assert is_true.sum() >= 20
        false_shares.append((~is_true).mean())
    assert np.mean(false_shares) <= 0.08  # 5%, and the chance error of 150 discoveries


@pytest.mark.parametrize("tissue", [0, 3])
def test_a_sample_of_one_tissue_is_labelled_as_that_tissue(tissue):
    samples = cohort(1)
    samples["s0"] = rw.preprocess(samples["s0"][samples["s0"].obs["truth"] == tissue].copy())
    spots = rw.detect_joint_regions(samples).obs
    truth = np.concatenate([adata.obs["truth"] for adata in samples.values()])
    elsewhere = spots["region"][(truth == tissue) & (spots["sample"] != "s0")].mode()[0]
    assert (spots["region"][spots["sample"] == "s0"] == elsewhere).mean() > 0.95


def test_two_sections_of_cortex_share_their_layers(data):
    samples = {name: rw.preprocess(read_labelled(data, name)) for name in ("151673", "151675")}
    spots = rw.detect_joint_regions(samples, n_regions=7, max_subregions=0).obs.dropna(subset="label")
    assert adjusted_rand_score(spots["label"], spots["region"]) >= 0.5


def test_genes_that_are_off_in_the_controls_are_found():
    tests = rw.compare_conditions(rw.detect_joint_regions(cohort(0, off_in_controls=20)), CONDITIONS)
    hits = tests.query("region == '1' and p_adjusted < 0.05 and log2_fold_change > 3")
    assert set(hits["feature"]) == {f"g{gene}" for gene in range(100, 120)}


def test_genes_that_are_rare_in_one_tumour_are_kept(data):
    samples = {name: rw.preprocess(rw.read(data / f"her2st/{name}.tsv.gz")) for name in ("A1", "B1", "E1", "H1")}
    pooled = rw.detect_joint_regions(samples)
    tests = rw.compare_conditions(pooled, {"A1": "a", "B1": "a", "E1": "b", "H1": "b"})
    assert {"CD3E", "MS4A1"} <= set(tests.dropna(subset="p_value")["feature"])
    kept = {gene for adata in samples.values() for gene in adata.var_names}
    assert kept <= {*pooled.var_names, *pooled.uns["regionwise"]["matching"]["left_out"]}
    assert len(kept & set(pooled.var_names)) > 0.98 * len(kept)


def features(symbols, ids=None, kept=True):
    return pd.DataFrame({"symbol": symbols, "gene_id": ids or symbols, "kept": kept})


def test_genes_are_matched_by_id_and_else_by_unrepeated_symbol():
    first = features(["DUP", "DUP", "C"], ["ENSG01.1", "ENSG02.1", "ENSG03.1"])
    second = features(["C2", "DUP", "DUP"], ["ENSG03.2", "ENSG02", "ENSG01"])
    assert match_genes([first, second]).tolist() == [[0, 2], [1, 1], [2, 0]]
    assert match_genes([first, features(["C", "DUP"])]).tolist() == [[2, 0]]


def test_a_gene_that_one_panel_lacks_is_not_taken_for_zero():
    whole = as_adata(simulate_slide(hexagonal_lattice(10, 10), n_genes=30))
    assert concatenate({"a": rw.preprocess(whole), "b": rw.preprocess(whole[:, 5:].copy())}).n_vars == 25


def test_ions_are_matched_one_to_one_at_the_samples_own_accuracy():
    assert match_ions([features(["400.05", "400.08"]), features(["400.052"])]).tolist() == [[0, 0], [1, -1]]
    shared = np.arange(500.0, 900, 50)
    first, second = np.append(400.05, shared), np.append(400.086, shared) * (1 + 20e-6)
    matches = match_ions([features(list(mz.astype(str))) for mz in (first, second)])
    assert matches.tolist() == [[0, -1], [-1, 0], *([i, i] for i in range(1, 9))]


def test_an_ion_that_one_image_lacks_is_zero_there(tmp_path):
    samples = {}
    for name, mz in {"control": [400.1, 500.2, 700.4], "dosed": [400.1, 500.2, 600.3, 700.4]}.items():
        spectra = [(np.array(mz), np.ones(len(mz), np.float32))] * 25
        write_imzml(tmp_path / f"{name}.imzML", square_lattice(5, 5).astype(int), spectra)
        samples[name] = rw.preprocess(rw.read(tmp_path / f"{name}.imzML"))
    assert concatenate(samples).to_df()["600.3000"].tolist() == [0] * 25 + [1] * 25


def seen_only(names, seed):
    """A slide whose table leaves out the genes with no count, as the first spatial pipelines wrote them."""
    rng = np.random.default_rng(seed)
    counts = rng.poisson(np.r_[[0.3] * len(names), [2] * 300, [0.01] * 100], (100, len(names) + 400))
    adata = AnnData(counts, obsm={"spatial": square_lattice(10, 10)})
    adata.var_names = [*names, *human_genes()[:400]]
    return rw.preprocess(adata[:, counts.any(axis=0)].copy())


def human_genes():
    return [symbol for symbol in nomenclature("human").table.index if symbol.startswith("ZNF")]


def test_renamed_genes_are_matched():
    old, new = seen_only(["SEPT7", "H2AFZ", "HLA.A"], 0), seen_only(["SEPTIN7", "H2AZ1", "HLA-A"], 1)
    pooled = concatenate({"old": old, "new": new})
    assert pooled[:, ["SEPT7", "H2AFZ", "HLA.A"]].X.toarray().tolist() == [
        *old.X[:, :3].toarray().tolist(),
        *new.X[:, :3].toarray().tolist(),
    ]


def test_ids_are_matched_with_symbols():
    pooled = concatenate({"symbols": seen_only(["SEPT7"], 0), "ids": (ids := seen_only(["ENSG00000122545.20"], 1))})
    assert pooled[100:, "SEPT7"].X.sum() == ids.X[:, 0].sum() > 0


def test_an_unlisted_gene_is_zero_only_if_it_cannot_be_there_under_another_name():
    assert concatenate({"a": seen_only(["CD3E"], 0), "b": seen_only(["MS4A1"], 1)})[100:, "CD3E"].X.sum() == 0
    pooled = concatenate({"a": seen_only(["SEPTIN7"], 0), "b": seen_only(["7-Sep"], 1)})
    assert sorted(pooled.uns["regionwise"]["matching"]["left_out"]) == ["7-Sep", "SEPTIN7"]
    assert not {"SEPTIN7", "7-Sep"} & set(pooled.var_names)


def test_a_common_gene_that_was_deleted_is_not_taken_for_zero():
    whole = seen_only([], 0)
    assert whole.var_names[0] not in concatenate({"a": whole, "b": seen_only([], 1)[:, 1:].copy()}).var_names
