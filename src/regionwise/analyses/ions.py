"""Each region's mean spectrum, and the ions that belong together."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.api.ions import group_isotopes, mean_spectra


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    patterns = findings.tables["spatial_features"][["feature", "pattern"]]
    return {"mean_spectra": mean_spectra(findings.adata), "ions": group_isotopes(findings.adata).merge(patterns)}
