"""The features that vary over the section, and within each region."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.api.spatial_features import spatial_features
from regionwise.stored.spatial_tests import SIGNIFICANT


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    within = spatial_features(findings.adata, "region")
    return {
        "spatial_features": spatial_features(findings.adata),
        "spatial_features_by_region": within[within["p_adjusted"] < SIGNIFICANT],
    }
