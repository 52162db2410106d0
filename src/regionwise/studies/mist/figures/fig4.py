"""Wang 2022, Figure 4: UMAP before and after denoising, and genes raised in disease within each cortex cluster."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.core.palette import PALETTE, colours
from regionwise.io.tsv import read_tsv
from regionwise.plot.maps import category_legend, places, value_limits, value_map
from regionwise.plot.style import new_figure, parts, row_of, say, titled

_KINDS = ("both clusters", "cluster 1 only", "cluster 2 only")


def draw(umap: str, tests: str, examples: str) -> Figure:
    points, tested, genes = read_tsv(umap), read_tsv(tests), read_tsv(examples)
    figure = new_figure(15, 10)
    rows = parts(figure, 3, 2, width_ratios=[1, 1.4])
    whole = colours(sorted(points.loc[points["panel"] != "cortex", "label"].unique()))
    for part, letter, (panel, table) in zip(rows[:, 0], "abc", points.groupby("panel", sort=False), strict=True):
        palette = colours(sorted(table["label"].unique())) if panel == "cortex" else whole
        for ax, (values, shown) in zip(row_of(part, 2), table.groupby("values", sort=False), strict=True):
            ax.scatter(shown["u"], shown["v"], 7, shown["label"].map(palette).tolist(), linewidths=0, rasterized=True)
            ax.set(xticks=[], yticks=[], xlabel="UMAP 1", ylabel="UMAP 2")
            ax.set_aspect("equal", adjustable="datalim")
            name = "Diseased cortex" if panel == "cortex" else str(panel).capitalize()
            titled(ax, letter if values == "measured" else "", f"{name}, {values}")
        category_legend(ax, palette)

    for part, letter, kind in zip(rows[:, 1], "def", _KINDS, strict=True):
        table = genes[genes["panel"] == kind]
        if table.empty:
            say(part.subplots(), f"{letter}   No gene is raised in {kind}.")
            continue
        gene, (*maps, violins) = table["feature"].iloc[0], row_of(part, 3)
        for ax, (condition, spots) in zip(maps, table.groupby("condition", sort=False), strict=True):
            label = "log2(CPM + 1)" if condition == "disease" else None
            value_map(ax, places(spots), spots["value"].to_numpy(), label, value_limits(table["value"].to_numpy()))
            titled(ax, letter if condition == "control" else "", f"{gene}, {condition}")
        _violins(violins, table, tested[tested["feature"] == gene].set_index("region"))
        violins.set_title(f"Raised in {kind}")
    return figure


def _violins(ax: Axes, table: pd.DataFrame, tests: pd.DataFrame) -> None:
    clusters = sorted(table["region"].unique())
    shades = {"control": PALETTE[4], "disease": PALETTE[5]}
    sns.violinplot(
        table, x="region", y="value", hue="condition", order=clusters, palette=shades, cut=0, linewidth=0.7, ax=ax
    )
    for position, cluster in enumerate(clusters):
        ax.text(
            position, 0.94, f"p = {tests.at[cluster, 'p_value']:.1g}", ha="center", transform=ax.get_xaxis_transform()
        )
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    ax.set_xlabel("cluster")
    ax.set_ylabel("measured log2(CPM + 1)")
    ax.margins(y=0.15)
