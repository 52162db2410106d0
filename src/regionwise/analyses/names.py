"""A suggested name for each region."""

import pandas as pd

from regionwise.annotate.naming import suggest_names
from regionwise.api import stored_tree
from regionwise.api.findings import Findings
from regionwise.api.state import is_counts


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    tables, prefix = findings.tables, "" if is_counts(findings.adata) else "m/z "
    adata, nodes = findings.adata, stored_tree.nodes(findings.adata)
    named = suggest_names(adata.obs, tables["markers"], tables["enrichment"], prefix)
    if adata.uns["regionwise"]["regions"]["method"] == "own":
        named["name"] = named["name"].where(named["region"].str.isdigit(), named["region"])
    leading = tables["subregion_markers"].groupby("region")["feature"].agg(lambda own: ", ".join(own[:2]))
    names = pd.concat([named.set_index("region")["name"], f"High {prefix}" + leading.astype(object)])
    nodes.insert(3, "name", nodes["region"].map(names).fillna("No markers"))
    return {"region_names": named, "region_tree": nodes}
