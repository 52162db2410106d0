"""The gene sets that each region's markers are enriched in."""

import pandas as pd

from regionwise.annotate.enrichment import enrich
from regionwise.api.findings import Findings
from regionwise.api.state import record
from regionwise.io.gmt import library_name


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    table, libraries = (
        enrich(findings.tables["markers"], findings.files["gene_sets"]),
        list(map(library_name, findings.files["gene_sets"])),
    )
    methods = (
        f"Markers were tested for over-representation in {', '.join(libraries)} by a hypergeometric test in GSEApy "
        "(Fang et al. 2023, Bioinformatics 39, btac757), with the tested genes as background."
    )
    record(findings.adata, "enrichment", {"libraries": len(libraries), "methods": methods if len(table) else ""})
    return {"enrichment": table}
