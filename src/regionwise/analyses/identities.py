"""What the ions may be, if the user gave a table of compounds."""

import pandas as pd

from regionwise.api.findings import Findings
from regionwise.api.ions import IDENTITY_COLUMNS, identify_ions


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    table = pd.DataFrame(columns=IDENTITY_COLUMNS)
    for path in findings.files["compounds"]:
        table = identify_ions(findings.adata, path, isotopes=findings.tables["ions"], **findings.settings["identities"])
    return {"identities": table}
