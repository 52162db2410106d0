"""Where the regions meet, and the features that mark those places."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.stored.borders import Borders


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    borders = Borders(findings.adata, findings.regions)
    features = borders.features()
    distances = borders.distances.round(2).add_prefix("to_").rename_axis("spot").reset_index()
    return {"border_features": features, "region_contacts": borders.contacts(), "edge_distances": distances}
