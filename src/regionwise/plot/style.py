"""One look for every figure: colour-blind-safe colours, readable text, and a line that names the data."""

import io
import textwrap
from collections.abc import Callable
from functools import wraps
from os import PathLike
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from regionwise.core.palette import PALETTE

Arguments = ParamSpec("Arguments")

STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # given, so that no ticks are measured to place a title
    "axes.unicode_minus": False,
    "pdf.compression": 2,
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


FOOT = 0.3  # inches, for the line that names the data
MARKERS = "os^Dv<>PX*hp"


class StyledFigure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows it, though pyplot does not know it."""
        self.savefig(buffer := io.BytesIO(), format="png", dpi=110)
        return buffer.getvalue()


def public(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Draw in this style, and leave the user's own as it was."""

    @wraps(draw)
    def styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with mpl.rc_context(STYLE):
            return draw(*args, **kwargs)

    return styled


def new_figure(width: float, height: float) -> Figure:
    return StyledFigure(figsize=(width, height), dpi=STYLE["savefig.dpi"], layout="constrained")


def offsets(n: int, span: float = 0.8) -> np.ndarray:
    """Places for n series around one tick."""
    return (np.arange(n) - (n - 1) / 2) * span / n


def panels(n: int, columns: int, width: float = 3.2, height: float = 3.0) -> tuple[Figure, list[Axes]]:
    """A figure with n panels of the given size in inches, in rows of at most `columns`."""
    n, columns = max(n, 1), max(1, min(n, columns))
    rows = -(-n // columns)
    figure = new_figure(max(columns * width, 5), rows * height + FOOT)
    figure.set_layout_engine("compressed")  # for maps, whose aspect is fixed
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(n)]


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


def save(figure: Figure, data: str, png: str | PathLike[str], pdf: str | PathLike[str], *, embed: bool = True) -> None:
    """Without `embed`, a PDF whose text allows it uses the viewer's Helvetica, which halves the time to write it."""
    note = textwrap.fill(f"Data: {data}", int(figure.get_figwidth() * 15), max_lines=6)
    figure.supxlabel(note, x=0.01, ha="left", fontsize=8, color="#444444")
    figure.savefig(png, pil_kwargs={"compress_level": 3})
    figure.set_layout_engine("none")  # the PDF keeps the same layout
    is_plain = not embed and all(max(text.get_text(), default="a") <= "ÿ" for text in figure.findobj(Text))
    with mpl.rc_context({"pdf.use14corefonts": is_plain}):
        figure.savefig(pdf, metadata={"CreationDate": None})
