"""Which regions touch, and the leading features across their borders."""

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regionwise.analyses.findings import Findings
from regionwise.annotate.borders import nearest_others
from regionwise.core.arrays import Array, columns_of, dense
from regionwise.core.palette import GREY
from regionwise.plot.style import MARKERS, panels, public, say
from regionwise.stored.borders import Borders
from regionwise.stored.regions import Regions
from regionwise.stored.sample import depth_of, modelled_values, scale_of

_BORDERS, _FEATURES = 5, 4
_REACH = 6  # widths


def draw(findings: Findings) -> Figure:
    tables, found = findings.tables, Borders(findings.adata, findings.regions)
    distances = tables["edge_distances"].drop(columns="spot").to_numpy(np.float32)
    return _figure(found, tables["border_features"], tables["region_contacts"], distances)


@public
def borders(adata: AnnData, table: pd.DataFrame | None = None, groupby: str = "region") -> Figure:
    """Draw which regions touch, and the leading features across their borders.

    Parameters
    ----------
    adata
        A sample with regions.
    table
        From `regionwise.border_features`, which by default is called.
    groupby
        The column of `obs` with the regions.

    Returns
    -------
    The matplotlib figure.

    Examples
    --------
    >>> figure = rw.plot.borders(adata)
    """
    found = Borders(adata, Regions.of(adata, groupby))
    return _figure(found, found.features() if table is None else table, found.contacts(), found.distances.to_numpy())


def _figure(found: Borders, table: pd.DataFrame, contacts: pd.DataFrame, distances: Array) -> Figure:
    table = table.sort_values("kind", key=lambda kinds: kinds != "peak", kind="stable")
    ends = np.sort([pd.Index(found.names).get_indexer(table[side]) for side in ("region", "neighbour")], axis=0)
    leading = list(table.groupby(list(ends), sort=False))[:_BORDERS]
    figure, axes = panels(1 + len(leading), 3, 4.2, 3.1)
    _contacts(axes[0], contacts, found.names)
    if leading:
        adata, (other, way, _) = found.adata, nearest_others(found.labels, distances)
        values = modelled_values(adata)
        depth, unit = depth_of(adata), "µm" if scale_of(adata) else "coordinate units"
        for ax, ((first, second), rows) in zip(axes[1:], leading, strict=True):
            rows = rows.drop_duplicates("feature").head(_FEATURES)
            width, is_first = rows["width"].max(), (found.labels == first) & (other == second)
            used = (is_first | ((found.labels == second) & (other == first))) & (way < _REACH * width) & (depth > 0)
            chosen = dense(columns_of(values, adata.var_names.get_indexer(rows["feature"]))[used])
            _profiles(ax, np.where(is_first, -way, way)[used], width, chosen, depth[used], rows)
            ax.set(xlabel=f"distance from the border ({unit})", ylabel="level / highest level")
            ax.set_title(f"{found.names[first][:18]} (left) and {found.names[second][:18]} (right)")
    return figure


def _profiles(ax: Axes, signed: Array, width: float, values: Array, depth: Array, rows: pd.DataFrame) -> None:
    _, steps, sizes = np.unique(np.floor(signed / width), return_inverse=True, return_counts=True)
    shown = sizes >= 5
    middles, exposure = np.bincount(steps, signed) / sizes, np.maximum(np.bincount(steps, depth), 1e-9)
    for column, feature, kind, marker in zip(values.T, rows["feature"], rows["kind"], MARKERS, strict=False):
        level = (np.bincount(steps, column) / exposure)[shown]
        label = f"{feature}\n({'peak' if kind == 'peak' else 'slope'})"
        ax.plot(middles[shown], level / (level.max(initial=0) or 1), marker=marker, markersize=3, label=label)
    ax.axvline(0, color=GREY, linewidth=0.6)
    ax.set_ylim(0, 1.05)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1.2)


def _contacts(ax: Axes, contacts: pd.DataFrame, names: list[str]) -> None:
    if contacts.empty:
        say(ax, "No region touches another.")
        return
    shares = contacts.pivot_table("share", "region", "neighbour").reindex(index=names, columns=names).to_numpy()
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    for row, column in zip(*np.nonzero(shares >= (0.005 if len(names) <= 12 else 0.2)), strict=True):
        share = shares[row, column]
        ink = "white" if share > 0.6 else "black"
        ax.text(column, row, f"{100 * share:.0f}", ha="center", va="center", fontsize=7, color=ink)
    short = [name[:5] for name in names]
    ax.set_xticks(range(len(names)), short, fontsize=7)
    ax.set_yticks(range(len(names)), short, fontsize=7)
    ax.set(xlabel="neighbour", ylabel="region", title="% of each region's edge")
