"""Prasad 2022, supplement: a variable's density as drawn, and after mixing between pixels and variables."""

from matplotlib.figure import Figure

from regionwise.io.tsv import read_tsv
from regionwise.plot.style import new_figure


def draw(strips: str) -> Figure:
    figure = new_figure(10, 5.5)
    variables = list(read_tsv(strips).groupby("feature", sort=False))
    for axes, (name, table) in zip(figure.subplots(2, len(variables)).T, variables, strict=True):
        for ax, (column, stage) in zip(
            axes, {"draw": "as drawn", "value": "after the spatial step"}.items(), strict=True
        ):
            for cluster, rows in table.groupby("region"):
                ax.hist(
                    rows[column],
                    50,
                    density=True,
                    alpha=0.65,
                    label=f"cluster {cluster}, skewness {rows[column].skew():.1f}",
                )
            ax.set(title=f"{str(name).replace('_', '-')}, {stage}", xlabel="value", ylabel="density")
            ax.margins(y=0.3)
            ax.legend(loc="upper right")
    return figure
