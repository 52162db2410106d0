"""Each region's markers."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.api.markers import find_markers, find_subregion_markers


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    adata, settings = findings.adata, findings.settings["markers"]
    return {"markers": find_markers(adata, **settings), "subregion_markers": find_subregion_markers(adata, **settings)}
