"""Depth and the spots that quality control dropped."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from regionwise.analyses.findings import Findings
from regionwise.core.palette import BLUE, ORANGE, colours
from regionwise.plot.maps import category_map, orient, places, scale_bar, value_map
from regionwise.plot.style import panels
from regionwise.stored.sample import is_y_up, scale_of, unit_of


def draw(findings: Findings) -> Figure:
    table = findings.tables["qc"]
    kept, total = table["reason"] == "", f"log10 {findings.modality.total}"
    depth = np.log10(table["total"].where(table["total"] > 0))
    figure, (histogram, scatter, depth_map, outcome) = panels(4, 2, 5, 3.2)

    histogram.hist(
        [depth[kept], depth[~kept].dropna()],
        40,
        stacked=True,
        color=[BLUE, ORANGE],
        histtype="stepfilled",
        label=["kept", "dropped"],
    )
    histogram.set(xlabel=total, ylabel=unit_of(findings.adata), title="Depth")
    histogram.yaxis.set_major_formatter(EngFormatter(sep=""))
    histogram.legend()

    shown = table.index[:: 1 + len(table) // 20_000]
    second = 100 * table["mito_fraction"] if np.any(table.get("mito_fraction", 0)) else table["n_features"]
    scatter.scatter(depth[shown], second[shown], 5, np.where(kept[shown], BLUE, ORANGE), linewidths=0, rasterized=True)
    name = "features detected" if second.name == "n_features" else "% mitochondrial"
    scatter.set(xlabel=total, ylabel=name, title=f"{name[0].upper()}{name[1:]} against depth")

    value_map(depth_map, places(table), depth.to_numpy(), total)
    depth_map.set_title("Depth across the slide")
    palette = colours(["kept", *table.loc[~kept, "reason"].unique()])
    category_map(outcome, places(table), table["reason"].replace("", "kept"), palette=palette)
    outcome.set_title(f"{kept.sum():,} of {len(table):,} kept")
    for ax in (depth_map, outcome):
        orient(ax, is_y_up(findings.adata))
        scale_bar(ax, scale_of(findings.adata))
    return figure
