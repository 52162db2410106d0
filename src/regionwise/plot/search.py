"""The evidence for a method's choice: each score against the candidates that it tried."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from regionwise.analyses.findings import Findings
from regionwise.core.palette import GREY, RED
from regionwise.plot.style import panels, say

_NAMES = {
    "threshold": "similarity threshold",
    "n_regions": "number of regions",
    "objective": "objective (Equation 1)",
    "cost": "cost (lower is better)",
    "unexplained": "spatial signal left unexplained",
    "calinski_harabasz": "Calinski-Harabasz (higher is better)",
    "davies_bouldin": "Davies-Bouldin (lower is better)",
    "coverage": "share of spots in regions",
}


def draw(findings: Findings) -> Figure:
    table = findings.tables["region_search"]
    candidate = table.columns[0]
    scores = [name for name in _NAMES if name in table and name != candidate]
    figure, axes = panels(len(scores), 3)
    if not scores:
        say(
            axes[0],
            "Nothing to choose: the regions, examples or their number were given, or the data have no spatial pattern.",
        )
    for ax, score in zip(axes, scores, strict=False):
        ax.plot(table[candidate], table[score], marker=".")
        for chosen in table.loc[table["chosen"], candidate]:
            ax.axvline(chosen, color=RED, linestyle="--", label=f"chosen: {chosen:g}")
        ax.set(xlabel=_NAMES[candidate], ylabel=_NAMES[score])
        if "distinct" in table and len(rejected := table[~table["distinct"]]):
            ax.plot(rejected[candidate], rejected[score], "x", color=GREY, label="not all regions differ")
        for axis, name in ((ax.xaxis, candidate), (ax.yaxis, score)):
            if name == "n_regions":
                axis.set_major_locator(MaxNLocator(integer=True))
    if scores:
        axes[0].legend()
    return figure
