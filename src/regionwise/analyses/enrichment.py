"""The gene sets that each region's markers are enriched in."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.annotate.enrichment import enrich_in, library_name, matched
from regionwise.core.metadata import record
from regionwise.io.gmt import read_libraries


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    markers = findings.tables["markers"]
    given = matched(read_libraries(findings.files["gene_sets"]), markers, **findings.settings["enrichment"])
    table, libraries = enrich_in(markers, given), [library_name(path) for path, sets in given.items() if sets]
    unmatched = [path.name for path, sets in given.items() if not sets and len(markers)]
    tested = libraries if len(table) else []
    record(findings.adata, enrichment={"libraries": len(given), "unmatched": unmatched, "tested": tested})
    return {"enrichment": table}
