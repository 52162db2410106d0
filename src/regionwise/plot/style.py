"""One look for every figure: colour-blind-safe colours, readable text, and a line that names the data."""

import textwrap
from os import PathLike
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.rcsetup import cycler

from regionwise.palette import PALETTE

STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "legend.frameon": False,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.parse_math": False,  # a gene or sample may have dollar signs in its name
    "axes.formatter.use_mathtext": False,
}


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def panels(n: int, columns: int, width: float = 3.2, height: float = 3.0) -> tuple[Figure, list[Axes]]:
    """A figure with n panels of the given size, in rows of at most `columns`."""
    columns = max(1, min(n, columns))
    rows = max(1, -(-n // columns))
    figure = new_figure(max(columns * width, 5), rows * height + 0.5)
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(max(n, 1))]


def parts(figure: Figure, rows: int, columns: int = 1, **options: Any) -> Any:
    """An array of subfigures, each laid out on its own."""
    return figure.subfigures(rows, columns, **options)


def row_of(figure: FigureBase, n: int, **options: Any) -> list[Axes]:
    return list(np.ravel(figure.subplots(1, n, **options)))


def say(ax: Axes, message: str) -> None:
    """Fill a panel that has nothing to show with the reason."""
    ax.text(0.5, 0.5, textwrap.fill(message, 45), ha="center", va="center", transform=ax.transAxes)
    ax.set_axis_off()


def titled(ax: Axes, letter: str, title: str) -> None:
    ax.set_title(f"{letter}   {title}".strip(), loc="left")


def save(figure: Figure, data: str, png: str | PathLike[str], pdf: str | PathLike[str]) -> None:
    note = textwrap.fill(f"Data: {data}", int(figure.get_figwidth() * 15))
    figure.supxlabel(note, x=0.01, ha="left", fontsize=8, color="#444444")
    figure.savefig(png)
    figure.savefig(pdf, metadata={"CreationDate": None})
