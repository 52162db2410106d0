"""How far the putative identities can be trusted."""

import pandas as pd
from matplotlib.figure import Figure

from regionwise.api.findings import Findings
from regionwise.palette import BLUE, GREY
from regionwise.plot.style import MARKERS, panels, public, say


def draw(findings: Findings) -> Figure:
    return identities(findings.tables["identities"])


@public
def identities(table: pd.DataFrame) -> Figure:
    """For a table from `regionwise.identify_ions`: each adduct's matches beside its decoys', and the mass errors."""
    if table.empty:
        figure, [ax] = panels(1, 1, 4, 1.2)
        say(ax, "No ion was matched to a compound.")
        return figure
    figure, (bars, errors) = panels(2, 2, 6, 3.2)
    adducts = table.groupby("adduct").agg(ions=("feature", "nunique"), rate=("decoy_rate", "first"))
    adducts = adducts.sort_values("ions", ascending=False)
    bars.bar(adducts.index, adducts["ions"], color=BLUE, label="matched")
    bars.bar(adducts.index, adducts["ions"] * adducts["rate"], 0.4, color=GREY, label="expected by chance")
    bars.set(ylabel="ions", title="Matches by adduct")
    bars.tick_params("x", labelsize=7)
    bars.legend()
    for adduct, marker in zip(adducts.index, MARKERS, strict=False):
        own = table[table["adduct"] == adduct]
        errors.plot(own["feature"].astype(float), own["ppm_error"], marker, markersize=3, label=adduct)
    errors.set(xlabel="m/z", ylabel="error (ppm)", title="Mass errors")
    errors.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
