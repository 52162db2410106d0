import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import regionwise as rw
from regionwise.annotate.markers import compare_groups


@given(st.integers(0, 999), st.booleans())
def test_p_values_and_fold_changes_equal_scipy(seed, correct_ties):
    values = np.random.default_rng(seed).poisson(np.arange(1, 9) / 2, (60, 8)).astype(float)
    groups, genes = np.arange(60) % 4 - 1, pd.Index(list("abcdefgh"))
    table = compare_groups(sparse.csr_matrix(values), groups, list("123"), genes, correct_ties=correct_ties)
    found = table[table["region"] == "2"].set_index("feature").loc[genes]
    own, other = values[groups == 1], values[(groups == 0) | (groups == 2)]
    test = stats.mannwhitneyu(own, other, use_continuity=False) if correct_ties else stats.ranksums(own, other)
    np.testing.assert_allclose(found["p_value"], test.pvalue)
    np.testing.assert_allclose(found["p_adjusted"], stats.false_discovery_control(test.pvalue))
    np.testing.assert_allclose(2 ** found["log2_fold_change"], (own.mean(axis=0) + 1) / (other.mean(axis=0) + 1))


def test_a_constant_gene_is_no_marker():
    table = compare_groups(np.ones((10, 1)), np.arange(10) % 2, ["1", "2"], pd.Index(["flat"]))
    assert table["p_value"].tolist() == [1, 1]


def test_enrichment_is_hypergeometric_on_the_tested_genes_in_any_case(tmp_path):
    genes = [f"Gene{i}" for i in range(100)]
    markers = pd.DataFrame({"region": "1", "feature": genes, "marker": np.arange(100) < 10})
    members = "\t".join(gene.upper() for gene in genes[4:24])
    (tmp_path / "mine.gmt").write_text(f"# a comment\nhit\tna\t{members}\tUNTESTED\nmiss\t\tGENE50\n")
    [row] = rw.enrich(markers, [tmp_path / "mine.gmt"]).itertuples()
    assert (row.library, row.term, row.genes) == ("mine", "hit", ";".join(genes[4:10]))
    assert row.p_value == pytest.approx(stats.hypergeom.sf(5, 100, 20, 10))
    assert rw.enrich(markers, []).empty


def test_a_gene_that_ranks_lower_is_no_marker_whatever_its_mean():
    values = np.repeat([0.0, 1e4, 5], [49, 1, 50])[:, None]
    first = compare_groups(values, np.arange(100) // 50, ["1", "2"], pd.Index(["spike"])).iloc[0]
    assert first["log2_fold_change"] > 1 > 1e6 * first["p_adjusted"]
    assert not first["marker"]
