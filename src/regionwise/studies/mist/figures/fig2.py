"""Wang 2022, Figure 2b-g: regions, a marker, volcano plots, enrichment and silhouettes."""

import textwrap

import anndata
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.shown import outlines_of
from regionwise.core.keys import Key
from regionwise.core.palette import PALETTE
from regionwise.io.tsv import read_by_sample, read_tsv
from regionwise.plot.enrichment import dot_plot
from regionwise.plot.maps import category_map, draw_outlines, places, value_map
from regionwise.plot.style import new_figure, parts, row_of, say, titled
from regionwise.plot.volcano_plots import volcano_panel

_SCORES = {"tsc": "in expression (TSC)", "ssc": "in space (SSC)", "csc": "their sum (CSC)"}


def draw(regions: str, shown: str, markers: str, enrichment: str, scores: list[str], labels: dict[str, str]) -> Figure:
    figure = new_figure(13, 16)
    maps, volcanoes, terms, silhouettes = parts(figure, 4, height_ratios=[3.4, 3, 3.6, 6])

    table, gene = read_tsv(regions), anndata.read_h5ad(shown)
    left, right = row_of(maps, 2)
    category_map(left, places(table), table["region"])
    titled(left, "b", "Regions")
    value_map(right, gene.obsm[Key.spatial], np.log2(gene.X[:, 0] + 1), "log2(CPM + 1)")
    draw_outlines(right, outlines_of(gene))
    absent = "".join(f" ({name} is not in the sample)" for name in gene.uns["absent"])
    titled(right, "c", gene.var_names[0] + absent)

    largest = list(read_tsv(markers).groupby("region", sort=False))[:3]
    axes = row_of(volcanoes, max(len(largest), 1))
    if not largest:
        say(axes[0], "Markers need at least two regions.")
    for i, (ax, (region, tested)) in enumerate(zip(axes, largest, strict=False)):
        volcano_panel(ax, tested)
        titled(ax, "" if i else "d", f"Region {region}: {tested['marker'].sum():,} markers")

    libraries = list(read_tsv(enrichment).groupby("library", sort=False))
    for i, ax in enumerate(row_of(terms, 2)):
        if i < len(libraries):
            dot_plot(ax, libraries[i][1])
            ax.set_title(f"{'ef'[i]}   {libraries[i][0]}", loc="right")
        else:
            say(ax, f"{'ef'[i]}   No further gene set library holds a marker.")

    _silhouettes(list(silhouettes.subplots(2, sharey=True)), read_by_sample(scores), labels)
    return figure


def _silhouettes(axes: list[Axes], scores: pd.DataFrame, labels: dict[str, str]) -> None:
    published = scores[(scores["spots"] == "mist") == (scores["method"] == "mist")]
    order = published.groupby("method")["csc"].median().sort_values(ascending=False).index
    coverage = published.loc[published["method"] == "mist", "coverage"].median()
    views = {
        f"As in the paper: MIST on its own spots (median {coverage:.0%}), the others on all": published,
        "Every method on MIST's spots": scores[scores["spots"] == "mist"],
    }
    for ax, letter, (title, table) in zip(axes, ("g", ""), views.items(), strict=True):
        long = table.rename(columns=_SCORES).melt("method", list(_SCORES.values()), "score")
        layout = {"x": "method", "y": "value", "hue": "score", "order": order, "ax": ax}
        sns.boxplot(long, **layout, palette=list(PALETTE[:3]), saturation=1, showfliers=False, linewidth=0.5)
        sns.stripplot(long, **layout, palette=["black"] * 3, dodge=True, jitter=False, size=2, legend=False)
        ax.set_xticks(range(len(order)), [textwrap.fill(labels.get(name, name), 17) for name in order], fontsize=8)
        ax.set(xlabel="", ylabel=f"silhouette ({scores['sample'].nunique()} samples)")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        titled(ax, letter, title)
