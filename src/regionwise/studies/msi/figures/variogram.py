"""Prasad 2022, Figure 1: the parts of a variogram, and geometric anisotropy."""

from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from regionwise.core.palette import BLUE, GREY
from regionwise.io.tsv import read_tsv
from regionwise.plot.maps import places, value_map
from regionwise.plot.style import panels, titled
from regionwise.plot.variograms import fitted_curve


def draw(variogram: str, fields: str) -> Figure:
    figure, (curve, *maps) = panels(3, 3, 3.9, 3.2)
    model = fitted_curve(curve, read_tsv(variogram), BLUE)
    curve.plot([0, model.range, model.range], [model.sill, model.sill, 0], color=GREY, linestyle="--", linewidth=1)
    marks = {
        "nugget": (model.nugget, (0, model.nugget)),
        "sill": (model.sill, (0, model.sill)),
        "range": (model.range, (model.range, 0)),
    }
    for name, (value, place) in marks.items():
        curve.annotate(f"{name} {value:.2f}", place, (5, -10 if name == "nugget" else 4), textcoords="offset points")
    curve.set(xlim=(0, None), ylim=(0, 1.2 * model.sill), xlabel="lag (pixels)")
    titled(curve, "A", "Variogram and spherical fit")
    for ax, letter, (panel, table) in zip(maps, ("B", ""), read_tsv(fields).groupby("panel", sort=False), strict=True):
        value_map(ax, places(table), table["value"].to_numpy(), "value")
        reach, angle, ratio = table[["range", "angle", "ratio"]].iloc[0]
        ax.add_patch(
            Ellipse(
                tuple(places(table).mean(axis=0)),
                2 * reach,
                2 * reach * ratio,
                angle=angle,
                fill=False,
                color="white",
                linewidth=2,
            )
        )
        titled(ax, letter, f"{str(panel).capitalize()}; the ring is the range")
    return figure
