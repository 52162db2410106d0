"""Wang 2022, Figure 3: the holdout by sample, by sparsity, and for one gene."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.core.palette import BLUE, ORANGE, colours
from regionwise.io.tsv import read_by_sample, read_tsv
from regionwise.plot.maps import places, value_limits, value_map
from regionwise.plot.style import MARKERS, new_figure, offsets, parts, row_of, titled


def draw(holdout: list[str], details: list[str], sparsity: str, example: str, labels: dict[str, str]) -> Figure:
    scores = read_by_sample(holdout).query("method != 'observed'")  # its error would flatten all the others
    scores = scores.sort_values("method", key=lambda names: ~names.str.startswith("mist"), kind="stable")
    palette = colours(scores["method"].unique())
    figure = new_figure(13, 14)
    by_sample, by_sparsity, maps, agreement = parts(figure, 4, height_ratios=[4.6, 3, 3, 3])

    samples = list(scores["sample"].unique())
    for ax, letter, metric in zip(row_of(by_sample, 2), "ab", ("rmse", "pcc"), strict=True):
        for i, (shift, (method, table)) in enumerate(
            zip(offsets(len(palette)), scores.groupby("method", sort=False), strict=True)
        ):
            x, marker = table["sample"].map(samples.index) + shift, MARKERS[i % len(MARKERS)]
            ax.scatter(x, table[metric], 16, palette[method], marker=marker, linewidths=0, label=labels[method])
        names = [textwrap.fill(sample.replace("_", " "), 30) for sample in samples]
        ax.set_xticks(range(len(samples)), names, rotation=50, ha="right", rotation_mode="anchor", fontsize=8)
        ax.set_ylabel(f"{'RMSE' if metric == 'rmse' else 'Pearson r'} of log2(CPM + 1)")
        titled(ax, letter, "Error, a dot per fold" if metric == "rmse" else "Correlation, a dot per fold")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=1.5)

    _sparsity(by_sparsity.subplots(), read_tsv(sparsity), palette)

    gene = read_tsv(example)
    name, seen = gene["feature"][0], gene["observed"] > 0
    hidden, limits = seen & (gene["masked"] == 0), value_limits(gene.loc[seen, "observed"].to_numpy())
    views = {
        "as MIST saw it (black: held out)": gene["masked"].mask(hidden),
        "denoised": gene["denoised"],
        "observed": gene["observed"],
    }
    for ax, letter, (title, values) in zip(row_of(maps, 3), "def", views.items(), strict=True):
        value_map(ax, places(gene), values.to_numpy(), "log2(CPM + 1)", limits)
        titled(ax, letter, f"{name}, {title}")

    *scatters, histogram = row_of(agreement, 3)
    for ax, letter, column in zip(scatters, "gh", ("masked", "denoised"), strict=True):
        x, y = gene.loc[seen, "observed"], gene.loc[seen, column]
        ax.scatter(x, y, 8, np.where(hidden[seen], ORANGE, BLUE), linewidths=0, rasterized=True)
        ax.set(xlabel=f"observed {name}", ylabel=f"{column} (orange: held out)")
        titled(ax, letter, f"Spearman r = {x.corr(y, method='spearman'):.2f}")
    genes = read_by_sample(details).query("method == 'mist'")
    for column in ("masked", "denoised") if len(genes) else ():
        values = genes[f"spearman_{column}"]
        histogram.hist(
            values, np.linspace(0, 1, 51).tolist(), alpha=0.75, label=f"{column}, median {values.median():.2f}"
        )
        histogram.legend(loc="upper left")
    histogram.set(xlabel="Spearman r with the observed non-zero values", ylabel="genes x folds")
    titled(histogram, "i", "All genes")
    return figure


def _sparsity(ax: Axes, table: pd.DataFrame, palette: dict[str, str]) -> None:
    levels = sorted(table["sparsity"].unique())
    for shift, (method, colour) in zip(offsets(len(palette)), palette.items(), strict=True):
        rows = table[table["method"] == method]
        boxes = rows.rename(columns={"q05": "whislo", "q25": "q1", "median": "med", "q75": "q3", "q95": "whishi"})
        style: Any = {"boxprops": {"facecolor": colour, "linewidth": 0.5}, "medianprops": {"color": "black"}}
        positions = rows["sparsity"].map(levels.index) + shift
        ax.bxp(
            boxes.to_dict("records"),
            positions.tolist(),
            widths=0.7 / len(palette),
            showfliers=False,
            patch_artist=True,
            **style,
        )
    genes = table.groupby("sparsity")["n_genes"].first()
    ax.set_xticks(range(len(levels)), [f"{level}% zeros\n({genes[level]:,.0f} genes)" for level in levels])
    ax.set(ylabel="RMSE per gene", ylim=(0, 1.3 * table.loc[table["method"].isin(palette), "q75"].max()))
    titled(ax, "c", "Error by sparsity (colours as above; whiskers at 5% and 95%)")
