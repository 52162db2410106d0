"""What the ions may be, if the user gave a table of compounds. The best identity is set beside the ion."""

import pandas as pd

from regionwise.analyses.findings import Findings
from regionwise.annotate.identities import UnknownPolarityError, notation
from regionwise.api.ions import IDENTITY_COLUMNS, PASSING_FDR, identify_ions
from regionwise.core.metadata import record


def run(findings: Findings) -> dict[str, pd.DataFrame]:
    table, tables = pd.DataFrame(columns=IDENTITY_COLUMNS), findings.tables
    for path in findings.files["compounds"]:
        try:
            table = identify_ions(findings.adata, path, isotopes=tables["ions"], **findings.settings["identities"])
        except UnknownPolarityError:  # the page asks for it, and the sample's other results stand
            record(findings.adata, identities={"polarity": ""})
    labels = _labels(table, tables["ions"])
    labelled = {name: _labelled(tables[name], labels) for name in ("ions", "markers", "subregion_markers")}
    return labelled | {"identities": table}


def _labels(identities: pd.DataFrame, isotopes: pd.DataFrame) -> pd.DataFrame:
    """`identity` and `identity_fdr`, by feature, for the ions whose best identity passes and for their isotopes."""
    best = identities[identities["best"].astype(bool) & (identities["fdr"] <= PASSING_FDR)]
    ions = isotopes[["feature", "parent", "isotope"]].merge(best.rename(columns={"feature": "parent"}), on="parent")
    labels = [
        f"{ion.putative_name} {notation(ion.adduct, ion.polarity)}" + (f", M+{ion.isotope}" if ion.isotope else "")
        for ion in ions.itertuples()
    ]
    return pd.DataFrame({"identity": labels, "identity_fdr": ions["fdr"].to_numpy(float)}, ions["feature"].to_numpy())


def _labelled(table: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    found = labels.astype({"identity": object}).reindex(table["feature"])
    return table.assign(identity=found["identity"].fillna("").to_numpy(), identity_fdr=found["identity_fdr"].to_numpy())
