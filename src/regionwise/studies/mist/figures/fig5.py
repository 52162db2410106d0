"""Wang 2022, Figure 5: co-expression of gene pairs in the atlas, as measured, and after denoising."""

import string
from itertools import cycle

from matplotlib.figure import Figure

from regionwise.core.palette import BLUE
from regionwise.io.tsv import read_tsv
from regionwise.plot.maps import places, value_map
from regionwise.plot.style import new_figure, parts, row_of, say, titled

_SOURCES = {"atlas": "Allen Brain Atlas", "measured": "Measured", "denoised": "Denoised"}


def draw(values: str, correlations: str) -> Figure:
    table, pairs = read_tsv(values), list(read_tsv(correlations).groupby("genes", sort=False))
    figure, letters = new_figure(12, 5.8 * len(pairs)), cycle(string.ascii_lowercase)
    for (scatters, maps), (pair, tests) in zip(parts(figure, 2 * len(pairs)).reshape(-1, 2), pairs, strict=True):
        genes = {"first": tests["gene_1"].iloc[0], "second": tests["gene_2"].iloc[0]}
        sources = dict(list(table[table["genes"] == pair].groupby("source")))
        for ax, (source, name) in zip(row_of(scatters, 3), _SOURCES.items(), strict=True):
            if source not in sources:
                say(ax, f"{next(letters)}   The atlas table does not have {pair}.")
                continue
            points = sources[source]
            ax.scatter(
                points["first"], points["second"], 25 if len(points) < 50 else 4, BLUE, linewidths=0, rasterized=True
            )
            ax.set(xlabel=f"{genes['first']} (log2)", ylabel=f"{genes['second']} (log2)")
            titled(ax, next(letters), f"{name}: Spearman r = {tests.set_index('source').at[source, 'spearman']:.2f}")
        views = [(source, column) for source in ("measured", "denoised") for column in genes]
        for ax, (source, column) in zip(row_of(maps, 4), views, strict=True):
            logs = sources[source][column]
            value_map(ax, places(sources[source]), logs.mask(logs == 0).to_numpy(), "log2(CPM + 1); black: zero")
            titled(ax, next(letters), f"{genes[column]}, {source}")
    return figure
