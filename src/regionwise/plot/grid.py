"""Equal panels with fixed margins. matplotlib's constrained layout takes a third of a figure's time."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

FOOT = 0.3  # inches, for the line that names the data
_LEFT, _BELOW, _ABOVE, _GAP = 0.7, 0.5, 0.45, 0.12


@dataclass(frozen=True)
class Grid:
    columns: int
    width: float
    height: float
    right: float  # room beside each panel, for a colour bar or names

    def arrange(self, figure: Figure) -> None:
        """Place the panels, widening the figure for any legend that stands beside one."""
        axes = figure.axes
        has_ticks, rows = any(ax.axison for ax in axes), -(-len(axes) // self.columns)
        left, below = (_LEFT, _BELOW) if has_ticks else (_GAP, 0.0)
        inner_width, inner_height = self.width - left - self.right, self.height - below - _ABOVE
        cell = left + inner_width + max(self.right, *map(_legend_width, axes))
        heading = 0.3 if figure.get_suptitle() else 0.0
        width, height = max(self.columns * cell, 5), rows * self.height + heading + FOOT
        figure.set_size_inches(width, height)
        for i, ax in enumerate(axes):
            row, column = divmod(i, self.columns)
            x, y = column * cell + left, FOOT + (rows - 1 - row) * self.height + below
            ax.set_position((x / width, y / height, inner_width / width, inner_height / height))
            ax.xaxis.set_label_coords(0.5, -0.28 / inner_height)
            ax.yaxis.set_label_coords(-0.48 / inner_width, 0.5)
            for axis in (ax.xaxis, ax.yaxis):
                if isinstance(locator := axis.get_major_locator(), AutoLocator):
                    locator.set_params(nbins=5)


def _legend_width(ax: Axes) -> float:
    legend = ax.get_legend()
    if legend is None or legend.get_bbox_to_anchor().width:  # it lies within the panel
        return 0
    return legend.get_window_extent().width / ax.figure.dpi + _GAP
