"""Each region's markers."""

import pandas as pd

from regionwise.api.findings import Findings
from regionwise.api.markers import find_markers


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    return {"markers": find_markers(findings.adata, **findings.settings["markers"])}
