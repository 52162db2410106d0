"""The variograms of the leading ions within each region."""

import numpy as np
import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.core.keys import Key
from regionwise.spatial.variogram import regional_variograms
from regionwise.stored.sample import scale_of


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    members = {name: np.flatnonzero(findings.regions.codes == code) for code, name in enumerate(findings.regions.names)}
    percent = findings.modality.displayed(findings.shown.to_df())
    table = regional_variograms(findings.adata.obsm[Key.spatial], percent, members)
    if scale := scale_of(findings.adata):
        table = table.assign(distance_um=scale * table["distance"], range_um=scale * table["range"])
    return {"variograms": table}
