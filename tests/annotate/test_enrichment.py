import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regionwise as rw


def test_enrichment_is_hypergeometric_on_the_tested_genes_in_any_case(tmp_path):
    genes = [f"Gene{i}" for i in range(100)]
    markers = pd.DataFrame({"region": "1", "feature": genes, "marker": np.arange(100) < 10})
    members = "\t".join(gene.upper() for gene in genes[4:24])
    (tmp_path / "mine.gmt").write_text(f"# a comment\nhit\tna\t{members}\tUNTESTED\nmiss\t\tGENE50\n")
    [row] = rw.enrich(markers, [tmp_path / "mine.gmt"]).itertuples()
    assert (row.library, row.term, row.genes) == ("mine", "hit", ";".join(genes[4:10]))
    assert row.p_value == pytest.approx(stats.hypergeom.sf(5, 100, 20, 10))
    assert rw.enrich(markers, []).empty
