"""What the ions may be, if the user gave a table of compounds. The best identity is set beside the ion."""

import pandas as pd

from regionwise.annotate.identities import UnknownPolarityError
from regionwise.api.findings import Findings
from regionwise.api.ions import IDENTITY_COLUMNS, identify_ions, identity_labels
from regionwise.api.state import record


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    table, tables = pd.DataFrame(columns=IDENTITY_COLUMNS), findings.tables
    for path in findings.files["compounds"]:
        try:
            table = identify_ions(findings.adata, path, isotopes=tables["ions"], **findings.settings["identities"])
        except UnknownPolarityError:  # the page asks for it, and the sample's other results stand
            record(findings.adata, "identities", {"polarity": "", "methods": ""})
    labels = identity_labels(table, tables["ions"])
    labelled = {name: _labelled(tables[name], labels) for name in ("ions", "markers", "subregion_markers")}
    return labelled | {"identities": table}


def _labelled(table: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    found = labels.astype({"identity": object}).reindex(table["feature"])
    return table.assign(identity=found["identity"].fillna("").to_numpy(), identity_fdr=found["identity_fdr"].to_numpy())
