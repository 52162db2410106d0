"""How far the putative identities can be trusted."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from regionwise.analyses.findings import Findings
from regionwise.api.ions import PASSING_FDR
from regionwise.core.metadata import recorded
from regionwise.core.palette import BLUE, GREY
from regionwise.plot.style import panels, public, say


def draw(findings: Findings) -> Figure:
    if not recorded(findings.adata, "identities").get("polarity"):
        return _only("Identities need a table of compounds and a polarity.")
    return identities(findings.tables["identities"])


def _only(message: str) -> Figure:
    figure, [ax] = panels(1, 1, 4, 1.2)
    say(ax, message)
    return figure


@public
def identities(table: pd.DataFrame) -> Figure:
    """Draw the adduct and the mass error of each ion's best identity.

    Parameters
    ----------
    table
        From `regionwise.identify_ions`.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.identities(rw.identify_ions(image, "compounds.tsv", polarity="positive"))
    """
    if table.empty:
        return _only("No ion was matched to a compound.")
    figure, (bars, errors) = panels(2, 2, 5.6, 3.2)
    best = table[table["best"]]
    passes = best["fdr"] <= PASSING_FDR
    groups = {
        f"FDR of {PASSING_FDR} or less": (best[passes], BLUE, "o"),
        "higher FDR" if best["fdr"].notna().any() else "no FDR": (best[~passes], GREY, "x"),
    }
    below = 0 * best["adduct"].value_counts()
    for label, (ions, colour, marker) in groups.items():
        if len(ions):
            counts = ions["adduct"].value_counts().reindex(below.index, fill_value=0)
            bars.bar(below.index, counts, bottom=below, color=colour, label=label)
            errors.plot(ions["feature"].astype(float), ions["ppm_error"], marker, color=colour, markersize=3.5)
            below += counts
    bars.set(ylabel="ions", title="Best identities by adduct", ylim=(0, 1.2 * below.max()))
    bars.yaxis.set_major_locator(MaxNLocator(integer=True))
    bars.legend(loc="upper right", ncols=2)
    errors.axhline(0, color=GREY, linewidth=0.5, zorder=0)
    errors.set(xlabel="m/z", ylabel="error (ppm)", title="Their mass errors")
    return figure
