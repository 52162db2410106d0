"""How much of each sample each region takes, and whether that differs between conditions."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.api.cohort import compare_composition, composition


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    shares, design = composition(findings.adata), findings.settings["design"]
    shares.insert(1, "condition", shares["sample"].map(design["condition_of"]))
    return {"composition": shares, "composition_tests": compare_composition(findings.adata, **design)}
