"""The gene sets that each region's markers are enriched in."""

import pandas as pd

from regionwise.annotate.enrichment import enrich_in, matched, read_libraries
from regionwise.api.findings import Findings
from regionwise.api.state import record
from regionwise.io.gmt import library_name


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    markers = findings.tables["markers"]
    given = matched(read_libraries(findings.files["gene_sets"]), markers, **findings.settings["enrichment"])
    table, libraries = enrich_in(markers, given), [library_name(path) for path, sets in given.items() if sets]
    methods = (
        f"Markers were tested for over-representation in {', '.join(libraries)} by a hypergeometric test in GSEApy "
        "(Fang et al. 2023, Bioinformatics 39, btac757), with the tested genes as background."
    )
    unmatched = [path.name for path, sets in given.items() if not sets and len(markers)]
    facts = {"libraries": len(given), "unmatched": unmatched, "methods": methods if len(table) else ""}
    record(findings.adata, "enrichment", facts)
    return {"enrichment": table}
