"""A suggested name for each region."""

import pandas as pd

from regionwise.annotate.naming import suggest_names
from regionwise.api.findings import Findings
from regionwise.api.state import is_counts


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    tables, prefix = findings.tables, "" if is_counts(findings.adata) else "m/z "
    return {"region_names": suggest_names(findings.adata.obs, tables["markers"], tables["enrichment"], prefix)}
