"""The variograms of the leading ions within each region."""

import numpy as np
import pandas as pd

from regionwise.api.findings import Findings
from regionwise.api.state import region_codes, scale_of
from regionwise.spatial.variogram import regional_variograms


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    codes, names = region_codes(findings.adata)
    members = {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}
    percent = findings.shown.to_df() / 1e4  # of the ion current, as the ion images are drawn
    table = regional_variograms(findings.adata.obsm["spatial"], percent, members)
    if scale := scale_of(findings.adata):
        table = table.assign(distance_um=scale * table["distance"], range_um=scale * table["range"])
    return {"variograms": table}
