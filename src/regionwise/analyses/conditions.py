"""The features and gene sets that differ between conditions, within each region."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.api.cohort import compare_conditions, enrich_changes
from regionwise.core.metadata import record, recorded


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    adata, settings, gene_sets = findings.adata, findings.settings, findings.files["gene_sets"]
    changes = compare_conditions(adata, **settings["design"])
    record(adata, conditions=recorded(adata, "conditions") | {"libraries": len(gene_sets)})
    return {"conditions": changes, "enrichment": enrich_changes(adata, changes, gene_sets, **settings["enrichment"])}
