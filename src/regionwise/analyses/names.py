"""A suggested name for each region and subregion."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.api.naming import name_regions
from regionwise.stored.regions import EVIDENCE


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    adata, tables = findings.adata, findings.tables
    markers = pd.concat([tables["markers"], *filter(len, [tables["subregion_markers"]])])
    named = name_regions(adata, findings.files["cell_types"], markers=markers, isotopes=tables.get("ions"))
    tree = named.merge(findings.regions.tree)
    return {
        "region_names": named.loc[
            named["parent"] == "", ["region", "spots", "name", "evidence", "cell_type", "technical"]
        ],
        "region_tree": tree[["region", "parent", "spots", "name", *EVIDENCE, "evidence", "cell_type", "technical"]],
    }
